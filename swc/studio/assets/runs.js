// The project's runs: their list, and one run's timeline beside its graph.

import { get } from "./api.js";
import { card, waiting } from "./approvals.js";
import { changing, h, redraw } from "./dom.js";
import { Graph } from "./graph.js";
import { button, count, empty, icon, output, prose, report } from "./widgets.js";

const TONES = { active: "live", completed: "good", failed: "bad", waiting: "warn" };
const LOOKS = {
  started: ["move", "play"],
  transition: ["move", "arrow"],
  completed: ["move", "tick"],
  guard_blocked: ["bad", "cross"],
  event_refused: ["bad", "cross"],
  rejected: ["bad", "cross"],
  held: ["warn", "pause"],
  approval_gate: ["warn", "pause"],
  approved: ["good", "tick"],
  evidence: ["measure", "gauge"],
};
const FILTERS = {
  Everything: null,
  States: ["move", "warn", "good"],
  Refusals: ["bad"],
  Evidence: ["measure"],
};
const DAY = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

let listed = null;
const pages = [];
let filter = "Everything";
let shown = null;

export async function poll(id) {
  const list = listRuns();
  id ||= shown?.id ?? (await list)?.id;
  if (id && id !== shown?.id) shown = { id, entries: [], graph: new Graph() };
  await Promise.all([list, shown && follow(shown)]);
}

/** Fetch the page of runs that is being looked at, and give its first. */
async function listRuns() {
  const before = pages.at(-1);
  const found = await get("runs", before === undefined ? {} : { before });
  if (before === pages.at(-1)) listed = found;
  redraw();
  return found.runs[0];
}

async function follow(run) {
  const after = run.entries.at(-1)?.seq;
  const [{ entries, ...facts }] = await Promise.all([
    get("run", after ? { run: run.id, after } : { run: run.id }),
    "drawing" in run || get("graph", { run: run.id }).then(({ graph }) => (run.drawing = graph)),
  ]);
  const hasMoved = facts.state !== run.state;
  const fresh = entries.filter(({ seq }) => seq > (run.entries.at(-1)?.seq ?? 0));
  Object.assign(run, facts, { entries: [...run.entries, ...fresh.map(withView)] });
  await redraw();
  if (hasMoved) requestAnimationFrame(() => run.graph.reveal(run.here.at(-1)));
}

async function earlier(run) {
  const { entries } = await get("run", { run: run.id, before: run.entries[0].seq });
  run.entries = [...entries.filter(({ seq }) => seq < run.entries[0].seq).map(withView), ...run.entries];
  redraw();
}

export function view() {
  if (!listed) return null;
  if (!listed.runs.length) return empty("No runs yet", h("p", prose("Start one with `swc start NAME`.")));
  const turn = (label, change) => {
    const onclick = () => {
      change();
      listRuns().then(() => document.querySelector(".list a")?.focus(), report);
    };
    return button(label, onclick, { key: label, class: "plain" });
  };
  const list = h(
    "nav.list",
    { "aria-label": "Runs" },
    pages.length > 0 && turn("Newer runs", () => pages.pop()),
    listed.runs.map(row),
    listed.more && turn("Older runs", () => pages.push(listed.runs.at(-1).started)),
  );
  return h("div.runs", list, shown?.status && detail(shown));
}

function status(run) {
  const word =
    run.status === "active" && waiting.some((asked) => asked.run === run.id) ? "waiting" : run.status;
  return h("span.pill", { class: TONES[word] }, word);
}

function row(run) {
  return h(
    "a",
    { key: run.id, href: `#runs/${run.id}`, "aria-current": run.id === shown?.id && "true" },
    h("strong", run.workflow),
    status(run),
    h("span.mono.faint", run.state),
    h("time.faint", DAY.format(run.started * 1000)),
  );
}

function detail(run) {
  const visited = new Set(run.entries.map((entry) => entry.state));
  const looks = {
    node: ({ state }) =>
      state !== null && [visited.has(state) && "visited", run.here.includes(state) && "current"],
    edge: () => null,
  };
  const kept = run.entries.filter(({ tone }) => FILTERS[filter]?.includes(tone) ?? true);
  const tab = (name) => {
    return button(
      name,
      changing(() => (filter = name)),
      { class: "toggle", "aria-pressed": String(name === filter) },
    );
  };
  const older = () => earlier(run).catch(report);
  return h(
    "div.run",
    { key: run.id },
    h(
      "header",
      h("h1", run.workflow),
      status(run),
      h("span.where", "in ", h("code", run.state)),
      h("span.gap"),
      h("span.faint", `run ${run.id}`, run.session && ` · session ${run.session}`),
    ),
    h(
      "section.log",
      h("header", h("h3", "Timeline"), Object.keys(FILTERS).map(tab)),
      h(
        "div.timeline",
        { tabindex: 0, role: "log", "aria-label": "Timeline" },
        h(
          "div",
          run.entries[0]?.seq > 1 && button("Show earlier entries", older, { class: "plain small" }),
          h(
            "ol",
            kept.map((entry) => entry.view),
          ),
          !kept.length && h("p.faint", `None in these ${count(run.entries.length, "line")} of the log.`),
        ),
      ),
      h(
        "div.asked",
        waiting.filter((asked) => asked.run === run.id).map((asked) => card(asked)),
      ),
    ),
    h(
      "section.drawing",
      run.drawing && run.graph.view(run.drawing, looks),
      h(
        "dl.facts",
        Object.entries(run.facts).map(([label, text]) => [h("dt", label), h("dd.mono", text)]),
      ),
    ),
  );
}

function withView(entry) {
  const [tone, mark] = LOOKS[entry.event] ?? ["", "dot"];
  const view = h(
    "li",
    { key: entry.seq, class: tone },
    h("time.faint", CLOCK.format(entry.at * 1000)),
    h("span.mark", { class: tone }, icon(mark)),
    h("div.words", h("p", entry.text), entry.output && output(entry.output)),
  );
  return { ...entry, tone, view };
}
