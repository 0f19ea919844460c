// The parts that the inspector's forms are made of.

import { h } from "./dom.js";
import { complain, form, iconButton } from "./widgets.js";

/** A field that makes its edit when it is left, or on Enter. If that is refused, what was typed stays. */
export function field(selector, value, commit, props) {
  const onchange = ({ target }) => commit(target.value.trim()).catch((error) => complain(target, error));
  return h(selector, { value, onchange, spellcheck: "false", ...props });
}

export function section(title, ...children) {
  return h("section", h("header", h("h3", title)), children);
}

/** A row of inputs that adds something. */
export function adder(title, add, ...inputs) {
  return form("form.row", add, inputs, iconButton("plus", title, null, { type: "submit" }));
}

export function blank(name, label, placeholder, props = {}) {
  return h("input", {
    name,
    "aria-label": label,
    placeholder,
    required: true,
    spellcheck: "false",
    ...props,
  });
}

export function suggestions(id, names) {
  return h(
    "datalist",
    { id, key: id },
    names.map((value) => h("option", { value })),
  );
}

export function inherited(chips) {
  return chips.length > 0 && h("details", h("summary", `${chips.length} inherited`), h("div.chips", chips));
}
