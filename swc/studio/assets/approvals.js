// What waits for a person: the question, the evidence and the work tree's changes.

import { get, post } from "./api.js";
import { h, redraw } from "./dom.js";
import { button, diff, empty, icon, notify, output, prose, report } from "./widgets.js";

const KINDS = {
  transition: "Transition",
  changes: "Changed files",
  call: "One call",
  pause: "Pause",
  stop: "Stop",
};
const trees = new Map();

export let waiting = [];

export async function refresh() {
  ({ waiting } = await get("waiting"));
}

/** Read the work trees again when they are next shown. */
export function forgetTrees() {
  trees.clear();
}

export function view() {
  if (!waiting.length) {
    return empty(
      "Nothing is waiting",
      h("p", prose("A run stops here when it reaches an `ask`, or changes a file that it may not.")),
    );
  }
  return h(
    "div.page",
    h(
      "div.column",
      h("h1", "Waiting for you"),
      waiting.map((asked) => card(asked, true)),
    ),
  );
}

export function card(asked, linked = false) {
  const list = (title, items) => items.length > 0 && [h("dt", title), h("dd.stack", items)];
  const measured = (value, index) =>
    h("p", h("code", value), " ", h("span.mono.faint", asked.commands[index]));
  const claims = asked.claims.map((value) => h("p", h("code", value)));
  const [event, from, to] = asked.move ?? [];
  return h(
    "article.approval",
    { key: asked.id, "aria-label": "Approval" },
    h(
      "header",
      h("span.pill.warn", KINDS[asked.kind] ?? asked.kind),
      asked.move && h("span.move.mono", from, icon("arrow"), to, h("span.faint", `on ${event}`)),
      h("span.gap"),
      linked && asked.run && h("a", { href: `#runs/${asked.run}` }, `${asked.workflow}, run ${asked.run}`),
    ),
    h("h2", asked.question),
    h("dl", list("Measured by swc", asked.evidence.map(measured)), list("The agent says", claims)),
    h("div.stack", asked.output.map(output)),
    treeView(asked),
    h(
      "footer",
      h("input", { placeholder: "Why not, for the agent (optional)", "aria-label": "Reason for rejecting" }),
      button("Reject", (click) => answer(asked, false, click), { class: "danger" }),
      button("Approve", (click) => answer(asked, true, click), { class: "primary" }),
    ),
  );
}

function treeView({ id, question }) {
  const key = `${id} ${question}`;
  if (!trees.has(key)) {
    trees.set(key, h("p.faint", "Reading the work tree…"));
    get("work_tree", { approval: id })
      .catch((error) => ({ rows: [], note: error.message }))
      .then(({ rows, note }) => {
        const changes = rows.length > 0 && diff(rows, "Changes");
        trees.set(key, h("div.stack", h("h3", "Changes"), changes, note && h("p.faint", prose(note))));
        redraw();
      });
  }
  return trees.get(key);
}

async function answer(asked, yes, click) {
  // The second click of a double click could land on the next question, once this one has gone.
  if (click.detail > 1) return;
  const reason = click.target.closest("footer").querySelector("input").value;
  try {
    const { status, message } = await post("answer", { approval: asked.id, yes, reason });
    notify(message, status === "refused" || status === "pending_approval" ? "bad" : "good");
    await refresh();
  } catch (error) {
    report(error);
  }
  redraw();
}
