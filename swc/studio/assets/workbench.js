// One file being edited: the text, the graph, the form and the checks, and the selection that ties them.

import { checksView, stepperView } from "./checks.js";
import { codeView, showLines } from "./code.js";
import { changing, h, redraw } from "./dom.js";
import { Graph } from "./graph.js";
import { inspectorView, KINDS } from "./inspector.js";
import {
  button,
  empty,
  form,
  icon,
  iconButton,
  labelled,
  notify,
  openDialog,
  report,
  select,
} from "./widgets.js";

const HINT = "Click a state to set its rules. Drag the dot at its side to another to add a transition.";

export class Workbench {
  constructor(draft) {
    this.draft = draft;
    this.selection = { state: null, key: 0 };
    this.stepping = null;
    this.hidesText = false;
    this.graph = new Graph({
      select: (state) => this.select(state),
      follow: (state, line) => this.follow(state, line),
      move: (state, x, y) => draft.edit("move_state", { state, x, y }).catch(report),
      join: (state, target) => this.join(state, target),
      key: (key, node) => this.key(key, node),
    });
  }

  get states() {
    return this.draft.outline?.forms.states ?? [];
  }

  get block() {
    return this.states.find((state) => state.name === this.selection.state);
  }

  view() {
    const { draft, block } = this;
    if (this.stepping?.text !== draft.text) this.stepping = null;
    const problems = (draft.isChecked && draft.checks.problems) || [];
    const step = this.stepping?.problem.trace[this.stepping.at];
    const severities = new Map(problems.toReversed().map((each) => [each.line, each.severity]));
    const marks = (line) =>
      [
        severities.get(line),
        line === step?.line && "step",
        block && block.lines[0] <= line && line <= block.lines[1] && "selected",
      ]
        .filter(Boolean)
        .join(" ");
    const stateAt = (line) => this.states.find(({ lines }) => lines[0] <= line && line <= lines[1]);
    return h(
      "div.workbench",
      { key: draft.name, class: this.hidesText && "wide" },
      codeView(draft, marks, (line) => this.select(stateAt(line)?.name ?? null, false)),
      this.graphPane(problems, severities),
      checksView(draft, {
        visit: (line) => {
          this.hidesText = false;
          redraw().then(() => showLines(line, line, true));
        },
        trace: (problem) => this.step(problem, 0),
        fix: ({ span, text }) => draft.edit("apply_fix", { span, replacement: text }).catch(report),
      }),
      draft.outline && inspectorView(draft.outline.forms, block, this.formActions()),
    );
  }

  graphPane(problems, severities) {
    const { draft, stepping } = this;
    const find = ({ name }) => {
      const wanted = (state) => state.name.toLowerCase().includes(name.toLowerCase());
      const found = this.states.find((state) => state.name === name) ?? this.states.find(wanted);
      return found
        ? this.graph.focus(found.name)
        : Promise.reject(new Error(`No state is named \`${name}\`.`));
    };
    const tidy = () => draft.edit("forget_positions", {}).then(() => this.graph.fit(), report);
    const tools = h(
      "header",
      iconButton(
        this.hidesText ? "right" : "left",
        `${this.hidesText ? "Show" : "Hide"} the text`,
        changing(() => (this.hidesText = !this.hidesText)),
      ),
      button([icon("plus"), "State"], () => this.add(), { class: "small", "aria-label": "Add state" }),
      button("Workflow settings", () => this.select(null), { class: "plain small" }),
      draft.graph?.dragged &&
        button("Tidy", tidy, { class: "plain small", title: "Forget the dragged positions" }),
      form(
        "form.find",
        find,
        h("input", {
          name: "name",
          list: "states",
          placeholder: "Find a state",
          "aria-label": "Find a state",
        }),
      ),
      h(
        "datalist",
        { id: "states" },
        this.states.map((state) => h("option", { value: state.name })),
      ),
    );
    const hint = !stepping && this.states.length <= 2 && h("p.hint.faint", HINT);
    const tangled =
      draft.outline && empty("Too many arrows to draw", h("p", "The text and the form still work."));
    return h(
      "section.drawing",
      { class: draft.graph !== draft.outline?.graph && "stale" },
      tools,
      draft.graph ? this.graph.view(draft.graph, this.looks(problems, severities), hint) : tangled,
      stepping && stepperView(stepping, (at) => this.step(stepping.problem, at)),
    );
  }

  looks(problems, severities) {
    const taken = this.stepping?.problem.trace.slice(0, this.stepping.at + 1) ?? [];
    const now = taken.at(-1);
    const troubled = new Map(problems.toReversed().map((each) => [each.subject, each.severity]));
    const states = new Map(this.draft.graph.nodes.map((node) => [node.key, node.state]));
    const takes = (edge) => (step) =>
      step.line === edge.line && step.to && step.state === states.get(edge.source);
    return {
      node: ({ state }) =>
        state !== null && [
          !now && troubled.get(state),
          !now && state === this.selection.state && "selected",
          taken.some((step) => step.state === state) && "traced",
          now && state === (now.to ?? now.state) && "step",
        ],
      edge: (edge) => [
        edge.line && !now && severities.get(edge.line),
        taken.some(takes(edge)) && "traced",
        now && takes(edge)(now) && "step",
      ],
    };
  }

  formActions() {
    const { draft } = this;
    // An edit that waits behind a renaming must use the new name, so the selection is read late.
    const selection = this.block ? this.selection : { state: null, key: "workflow" };
    return {
      key: selection.key,
      edit: (edit, given) => draft.edit(edit, () => ({ state: selection.state, ...given })),
      declare: (edit, given) => draft.edit(edit, given),
      join: () => this.join(selection.state),
      remove: () => this.remove(selection.state),
      rename: (name) => {
        const renamed = () => (this.graph.cursor = selection.state = name);
        return draft.edit("rename_state", () => ({ state: selection.state, name }), renamed);
      },
    };
  }

  async select(state, scroll = true) {
    if (state !== this.selection.state) this.selection = { state, key: this.selection.key + 1 };
    this.graph.cursor = state ?? this.graph.cursor;
    await redraw();
    if (!scroll) this.graph.reveal(state);
    else if (this.block) showLines(...this.block.lines);
  }

  /** Open the form of the line behind an arrow, which may be a top-level one. */
  async follow(state, line) {
    const isShared = this.draft.outline.forms.shared.transitions.some((each) => each.line === line);
    await this.select(isShared ? null : state);
    document.querySelector(`.transition[data-line="${line}"] input`)?.focus();
    if (line) showLines(line);
  }

  key(key, { state, kind }) {
    const edit = () => this.select(state).then(() => document.querySelector(".inspector .name").select());
    const action = {
      Enter: edit,
      F2: edit,
      " ": () => this.select(state),
      Escape: () => this.select(null),
      Delete: () => this.remove(state),
      Backspace: () => this.remove(state),
      n: () => this.add(),
      t: () => kind === "working" && this.join(state),
      "/": () => document.querySelector(".find input").focus(),
    }[key];
    action?.();
    return Boolean(action);
  }

  add() {
    openDialog({
      title: "Add a state",
      action: "Add",
      body: () => [
        labelled("Name", h("input", { name: "name", required: true, placeholder: "reviewing" })),
        labelled("Kind", select(Object.entries(KINDS), undefined, { name: "kind" })),
      ],
      submit: async ({ name, kind }) => {
        await this.draft.edit("add_state", { name: name.trim(), kind });
        return () => this.graph.focus(name.trim());
      },
    });
  }

  join(state, target) {
    const names = this.states.map((each) => each.name);
    target ??= names[names.indexOf(state) + 1] ?? names[0];
    openDialog({
      title: `Add a transition from ${state ?? "every state"}`,
      action: "Add",
      body: () => [
        labelled("Event", h("input", { name: "event", required: true, placeholder: "DONE" })),
        labelled(
          "Target",
          select(names, target, { name: "target", onchange: (event) => (target = event.target.value) }),
        ),
      ],
      submit: async ({ event }) => {
        await this.draft.edit("add_transition", { state, event: event.trim(), target });
        this.select(state);
      },
    });
  }

  async remove(state) {
    try {
      await this.draft.edit("delete_state", { state });
      notify(`Deleted \`${state}\` and the transitions into it. Undo brings them back.`);
      await this.graph.focus(null);
    } catch (error) {
      report(error);
    }
  }

  async step(problem, at) {
    this.stepping = at === null ? null : { problem, at, text: this.draft.text };
    await redraw();
    if (at === null) return this.graph.focus(this.selection.state);
    const { state, to, line } = problem.trace[at];
    this.graph.reveal(to ?? state);
    if (line) showLines(line);
  }
}
