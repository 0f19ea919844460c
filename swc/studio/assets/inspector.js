// The form for the selected state, or with none, for the workflow. Each field makes one edit of the text.

import { h } from "./dom.js";
import { button, complain, form, icon, iconButton, labelled, report, select } from "./widgets.js";

const UNITS = ["calls", "lines", "files", "bytes", "rereads"];
const KINDS = { state: "State", final: "Good end", failure: "Bad end" };

/** `editor` gives `edit(name, arguments)`, which adds the selected state, and the actions on that state. */
export function inspectorView(forms, block, editor) {
  const parts = new Parts(forms, block ?? forms.shared, editor);
  const sections = block ? parts.state() : parts.workflow();
  return h("aside.inspector", { key: editor.key, "aria-label": "Form" }, sections);
}

class Parts {
  constructor(forms, block, editor) {
    Object.assign(this, { forms, block, editor, edit: editor.edit });
    this.names = [...new Set(forms.states.map((state) => state.name))];
  }

  state() {
    const { block, editor, forms } = this;
    const start = forms.start === block.name;
    const heading = h(
      "section",
      h(
        "header",
        h("h2", KINDS[block.kind]),
        start && h("span.pill", "start"),
        !start && block.kind === "state" && button("Start here", this.now("start_in", {}), { class: "plain small" }),
        button("Delete", editor.remove, { class: "plain small danger", "aria-label": "Delete state" }),
      ),
      field("input.name", block.name, editor.rename, { "aria-label": "State name" }),
      this.instructions(),
    );
    return block.kind === "state" ? [heading, this.transitions(), ...this.rules()] : [heading];
  }

  workflow() {
    const evidence = form(
      "form.row",
      (fields) => this.editor.declare("add_evidence", fields),
      h("input.short", { name: "name", required: true, placeholder: "tests_pass", "aria-label": "Evidence name" }),
      h("input", { name: "command", required: true, placeholder: "pytest -q", "aria-label": "Evidence command" }),
      adder("Add evidence"),
    );
    return [
      section("Proofs", this.declarations(true, "prove ", "done requires tests_pass", "proof")),
      section("Evidence and data", this.declarations(false, "", "var attempts: int = 0", "declaration"), evidence),
      h("section.divider", h("h2", "In every state"), this.instructions()),
      this.transitions(),
      ...this.rules(),
    ];
  }

  declarations(proofs, keyword, placeholder, noun) {
    const declare = (index, source) => this.editor.declare("declare", { index, source: source && keyword + source });
    const rows = this.forms.declarations.map(({ source, is_proof }, index) => {
      if (is_proof !== proofs) return null;
      const remove = () => declare(index, "").catch(report);
      const input = field("input", source.slice(keyword.length), (value) => declare(index, value), { "aria-label": noun });
      return h("div.row", input, iconButton("cross", `Remove ${source}`, remove));
    });
    const input = h("input", { name: "source", required: true, placeholder, "aria-label": `New ${noun}` });
    const add = ({ source }) => declare(null, source.trim().replace(new RegExp(`^${keyword}`), ""));
    return [h("div.stack", rows), form("form.row", add, input, adder(`Add ${noun}`))];
  }

  instructions() {
    const props = { rows: 2, placeholder: "What the agent is told", "aria-label": "Instructions" };
    return field("textarea", this.block.instructions, this.setter("instructions"), props);
  }

  rules() {
    const { block } = this;
    const limit = (unit) => {
      const set = (value) => this.edit("set_limit", { unit, number: value || null });
      return labelled(unit, field("input", block.limits[unit] ?? "", set, { inputmode: "numeric", placeholder: "∞" }));
    };
    const rule = (label, name, placeholder) => labelled(label, field("input", block[name], this.setter(name), { placeholder }));
    const otherwise = select([["", "refuse it"], ...this.names], block.otherwise, {
      onchange: (event) => this.setter("otherwise")(event.target.value).catch(report),
    });
    return [
      ...this.tools(),
      section("Limits for each visit", h("div.limits", UNITS.map(limit))),
      section(
        "Model and environment",
        h("div.row", rule("Model", "model", "default"), rule("Thinking", "thinking", "default")),
        h("div.row", rule("Hidden variables", "hide", "none"), labelled("Unknown event", otherwise)),
      ),
    ];
  }

  tools() {
    const { block, forms } = this;
    const inherited = block.inherited ?? [];
    const isToggle = ({ kind, tool, scope }) => kind === "allow" && scope === null && forms.tools.includes(tool);
    const isCommand = ({ kind, tool, scope }) => kind === "allow" && scope !== null && tool === "Bash";
    const toggle = (tool) => {
      const has = (entries) => entries.some((entry) => isToggle(entry) && entry.tool === tool);
      const shared = has(inherited) && !has(block.tools);
      return button(tool, this.now(has(block.tools) ? "remove_tool" : "add_tool", { kind: "allow", tool }), {
        class: "toggle",
        "aria-pressed": String(shared || has(block.tools)),
        disabled: shared,
        title: shared && "Allowed in every state",
      });
    };
    const chips = (wanted, words) => {
      const chip = (entry, own) => {
        const remove = own && iconButton("cross", `Remove ${words(entry)}`, this.now("remove_tool", entry));
        return h("span.chip", { class: [entry.kind, !own && "shared"], title: !own && "From the top level" }, words(entry), remove);
      };
      const own = block.tools.filter(wanted).map((entry) => chip(entry, true));
      const shared = inherited.filter(wanted).map((entry) => chip(entry, false));
      const more = shared.length > 0 && h("details", h("summary", `${shared.length} inherited`), h("div.chips", shared));
      return [h("div.chips", own), more];
    };
    const add = ({ kind = "allow", tool = "Bash", scope }) => {
      return this.edit("add_tool", { kind, tool: tool.trim(), scope: scope.trim() || null });
    };
    return [
      section("Tools", h("div.chips", forms.tools.map(toggle))),
      section(
        "Commands",
        chips(isCommand, (entry) => entry.scope),
        form("form.row", add, h("input", { name: "scope", required: true, placeholder: "git status", "aria-label": "New command" }), adder("Add command")),
      ),
      section(
        "Paths, questions and denials",
        chips(
          (entry) => !isToggle(entry) && !isCommand(entry),
          ({ kind, tool, scope }) => `${kind} ${tool}${scope === null ? "" : ` ${scope}`}`,
        ),
        form(
          "form.row",
          add,
          h("select.short", { name: "kind", "aria-label": "Kind of rule" }, ["allow", "ask", "deny", "needs"].map((kind) => h("option", kind))),
          h("input.short", { name: "tool", required: true, list: "tools", placeholder: "Edit", "aria-label": "Tool of rule" }),
          h("input", { name: "scope", placeholder: "src/**", "aria-label": "Path or command of rule" }),
          adder("Add rule"),
        ),
        suggestions("tools", [...forms.tools, ...forms.tool_sets]),
      ),
    ];
  }

  transitions() {
    return h(
      "section",
      h("header", h("h3", "Transitions"), iconButton("plus", "Add transition", this.editor.join)),
      this.block.transitions.map((line, index) => this.transition(line, index)),
      h("div", { key: "conditions", hidden: true }, suggestions("conditions", this.forms.conditions)),
    );
  }

  transition(line, index) {
    const set = (part) => (value) => this.edit("change_transition", { index, part, value });
    const chosen = (part, value) => (event) => set(part)(value(event.target)).catch(report);
    const targets = [...new Set([...this.names, line.target ?? line.route])];
    const target = select(targets, line.target ?? line.route, {
      "aria-label": "Target",
      onchange: chosen("target", (input) => input.value),
    });
    const asks = h("input", {
      type: "checkbox",
      checked: line.ask !== null,
      onchange: chosen("ask", (input) => (input.checked ? "" : null)),
    });
    const part = (word, label, name, props) => {
      return h("label.row", h("span.word", word), field("input", line[name], set(name), { "aria-label": label, ...props }));
    };
    return h(
      "div.transition",
      { role: "group", "aria-label": `Transition ${line.event}`, "data-line": line.line },
      h(
        "div.row",
        field("input.event", line.event, set("event"), { "aria-label": "Event" }),
        icon("arrow"),
        target,
        iconButton("cross", "Remove transition", this.now("remove_transition", { index })),
      ),
      part("if", "Guard", "condition", { list: "conditions", placeholder: "always" }),
      part("set", "Assignments", "sets", { placeholder: "nothing" }),
      h("label.row.check", asks, "A person must approve"),
      line.ask !== null && part("ask", "Question", "ask", { placeholder: "Go ahead?" }),
    );
  }

  setter(rule) {
    return (value) => this.edit("set_rule", { rule, value });
  }

  now(edit, given) {
    return () => this.edit(edit, given).catch(report);
  }
}

/** A field that makes its edit when it is left, or on Enter. If that is refused, what was typed stays. */
function field(selector, value, commit, props) {
  const onchange = ({ target }) => commit(target.value.trim()).catch((error) => complain(target, error));
  return h(selector, { value, onchange, spellcheck: "false", ...props });
}

function section(title, ...children) {
  return h("section", h("header", h("h3", title)), children);
}

function adder(title) {
  return iconButton("plus", title, null, { type: "submit" });
}

function suggestions(id, names) {
  return h("datalist", { id }, names.map((value) => h("option", { value })));
}
