// The inspector's section for a block's `on` lines.

import { h } from "./dom.js";
import { field, inherited, suggestions } from "./fields.js";
import { icon, iconButton, report, select } from "./widgets.js";

export function transitionSection(forms, block, { edit, join }) {
  const shared = (block.in_effect?.inherited_lines ?? []).map((words) => h("span.chip.shared", words));
  return h(
    "section",
    h("header", h("h3", "Transitions"), iconButton("plus", "Add transition", join)),
    h(
      "div.stack",
      block.transitions.map((_, index) => transition(forms, block, index, edit)),
    ),
    inherited(shared),
    suggestions("conditions", forms.conditions),
  );
}

function transition(forms, block, index, edit) {
  const line = block.transitions[index];
  const set = (part) => (value) => edit("change_transition", { index, part, value });
  const act = (name) => () => edit(name, { index }).catch(report);
  const leadsTo = line.target ?? line.route;
  const target = select([...new Set([...forms.states.map((state) => state.name), leadsTo])], leadsTo, {
    "aria-label": "Target",
    onchange: (event) => set("target")(event.target.value).catch(report),
  });
  const asks = h("input", {
    type: "checkbox",
    checked: line.ask !== null,
    onchange: (event) => set("ask")(event.target.checked ? "" : null).catch(report),
  });
  const part = (word, label, name, props) => {
    const input = field("input", line[name], set(name), { "aria-label": label, ...props });
    return h("label.row", h("span.word", word), input);
  };
  const hasRival = block.transitions.slice(0, index).some((earlier) => earlier.event === line.event);
  return h(
    "div.transition",
    { role: "group", "aria-label": `Transition ${line.event}`, "data-line": line.line },
    h(
      "div.row",
      field("input.event", line.event, set("event"), { "aria-label": "Event" }),
      icon("arrow"),
      target,
      hasRival && iconButton("up", "Try this line earlier", act("raise_transition")),
      iconButton("cross", "Remove transition", act("remove_transition")),
    ),
    part("if", "Guard", "condition", { list: "conditions", placeholder: "always" }),
    part("set", "Assignments", "sets", { placeholder: "nothing" }),
    h("label.row.check", asks, "A person must approve"),
    line.ask !== null && part("ask", "Question", "ask", { placeholder: "Go ahead?" }),
  );
}
