// What waits for a person: the question, the evidence and the work tree's changes.

import { get, post } from "./api.js";
import { h, redraw } from "./dom.js";
import { button, diff, empty, icon, notify, prose, report } from "./widgets.js";

const KINDS = { transition: "Transition", changes: "Changed files", call: "One call" };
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
    return empty("Nothing is waiting", h("p", prose("A run stops here when it reaches an `ask`, or changes a file that it may not.")));
  }
  return h("div.page", h("div.column", h("h1", "Waiting for you"), waiting.map((asked) => card(asked, true))));
}

export function card(asked, linked = false) {
  const list = (title, items) => items.length > 0 && [h("dt", title), h("dd", items.map((item) => h("code", item)))];
  const [event, from, to] = asked.move ?? [];
  return h(
    "article.approval",
    { key: asked.id, "aria-label": "Approval" },
    h(
      "header",
      h("span.pill.warn", KINDS[asked.kind] ?? asked.kind),
      asked.move && h("span.move.mono", from, icon("arrow"), to, h("span.faint", `on ${event}`)),
      h("span.gap"),
      linked && asked.run && h("a", { href: `#runs/${asked.run}` }, `run ${asked.run}`),
    ),
    h("h2", asked.question),
    h("dl", list("Measured by swc", asked.evidence), list("The agent says", asked.claims)),
    h("div.stack", asked.output.map((text) => h("pre.output", { tabindex: 0 }, text))),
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
      .catch((error) => ({ lines: [], note: error.message }))
      .then(({ lines, note }) => {
        const changes = lines.length > 0 && diff(lines, "Uncommitted changes");
        trees.set(key, h("div.stack", h("h3", "Uncommitted changes"), changes, note && h("p.faint", prose(note))));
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
