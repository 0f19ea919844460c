// The editor's page: which files are open, and the bar above the one being edited.

import { get, post } from "./api.js";
import { statusView } from "./checks.js";
import { changing, h, redraw } from "./dom.js";
import { Draft } from "./draft.js";
import { review } from "./saving.js";
import { button, empty, iconButton, labelled, notify, openDialog, prose, report, select } from "./widgets.js";
import { Workbench } from "./workbench.js";

const benches = new Map();
let listing = null;
let bench = null;
let wanted = null;

export async function poll() {
  listing = await get("listing");
  const first =
    listing.files.find((name) => name === sessionStorage.getItem("file")) ??
    listing.files.find((name) => name.endsWith(".sw") && name !== "project.sw") ??
    listing.files[0];
  if (first && !wanted) await open(first).catch(report);
  else await bench?.draft.watch();
}

/** Open the workflow of a run at one of its states. */
export async function visit(workflow, state) {
  listing ??= await get("listing");
  const name = listing.files.find((each) => each.split(/[\\/]/).at(-1) === `${workflow}.sw`);
  if (!name) throw new Error(`The studio has no file named \`${workflow}.sw\`.`);
  await open(name);
  location.hash = "editor";
  bench.select(state);
}

export function view() {
  if (!listing) return null;
  const starters = [
    button("New", create, { "aria-label": "New workflow" }),
    button("Import JSON", () => document.getElementById("import").click()),
    h("input", {
      id: "import",
      type: "file",
      accept: ".json,application/json",
      hidden: true,
      onchange: upload,
    }),
  ];
  if (!bench) {
    const words =
      "Workflows are kept in `.swc/workflows`. To edit one that is elsewhere, or behind a link, run `swc studio FILE`.";
    return empty(
      "No workflow is open",
      h("p", prose(words)),
      h("div.row", listing.files.length > 0 && chooser(), starters),
    );
  }
  const { draft } = bench;
  return h(
    "div.editor",
    h(
      "div.toolbar",
      chooser(),
      starters,
      iconButton("undo", "Undo", () => draft.undo(), { disabled: !draft.past.length }),
      iconButton("redo", "Redo", () => draft.redo(), { disabled: !draft.future.length }),
      h("span.gap"),
      statusView(draft),
      button("Save", () => review(draft).catch(report), { class: "primary", disabled: !draft.isDirty }),
    ),
    draft.onDisk &&
      h(
        "p.banner",
        { role: "alert" },
        "This file has changed on disk, and will not be written over. If you load it, Undo brings your text back.",
        button(
          "Load it",
          changing(() => draft.reload()),
          { class: "small" },
        ),
      ),
    bench.view(),
  );
}

export function shortcut(event) {
  if (!bench || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  // A form's field keeps its own undo for what has just been typed there.
  const inField = event.target.matches("input:not([type=checkbox]), .inspector textarea");
  if (key === "s") review(bench.draft).catch(report);
  else if (inField || (key !== "z" && key !== "y")) return;
  else travel(key === "z" && !event.shiftKey ? "undo" : "redo");
  event.preventDefault();
}

export function recheck() {
  bench?.draft.recheck();
}

export function hasUnsaved() {
  return [...benches.values()].some(({ draft }) => draft.isDirty);
}

/** Undo or redo, and leave the caret where the text changed. */
async function travel(way) {
  const { draft } = bench;
  const before = draft.text;
  await draft[way]();
  await redraw();
  let end = draft.text.length;
  for (let at = before.length; end > 0 && at > 0 && before[at - 1] === draft.text[end - 1]; at--) end--;
  if (before !== draft.text) document.querySelector(".code textarea").setSelectionRange(end, end);
}

function chooser() {
  const names = [...new Set([...listing.files, ...benches.keys()])];
  const options = names.map((name) => [name, benches.get(name)?.draft.isDirty ? `${name} •` : name]);
  const onchange = (event) => open(event.target.value).catch(report);
  return select(options, bench?.draft.name ?? "", {
    class: "files",
    "aria-label": "Workflow file",
    onchange,
  });
}

async function open(name) {
  wanted = name;
  if (benches.has(name)) benches.get(name).draft.recheck();
  else {
    const { text, version } = await get("open", { name });
    if (name !== wanted) return;
    if (name.endsWith(".json")) return imported(name, text);
    if (!benches.has(name)) benches.set(name, new Workbench(new Draft(name, text, version)));
  }
  show(name);
}

/** Bring an open file to the front, where a reload of the page leaves it. */
function show(name) {
  wanted = name;
  bench = benches.get(name);
  sessionStorage.setItem("file", name);
  redraw();
}

function create() {
  openDialog({
    title: "New workflow",
    action: "Create",
    body: () => labelled("Name", h("input", { name: "workflow", required: true, placeholder: "hotfix" })),
    submit: async (fields) => adopt(await post("new", fields)),
  });
}

async function upload({ target }) {
  const [file] = target.files;
  if (file) await imported(file.name, await file.text()).catch(report);
  target.value = "";
}

async function imported(name, text) {
  const made = await post("import", { name, text });
  adopt(made);
  notify(`Imported as ${Object.keys(made.drafts).join(", ")}. Nothing is written until you save.`);
}

function adopt({ drafts }) {
  const names = Object.keys(drafts);
  const clash = names.find((name) => benches.has(name));
  if (clash) throw new Error(`\`${clash}\` is already open.`);
  for (const name of names) benches.set(name, new Workbench(new Draft(name, drafts[name], null)));
  show(names[0]);
}
