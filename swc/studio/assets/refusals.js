// The rules that refuse most, so that an author can see what is too tight.

import { get } from "./api.js";
import { h } from "./dom.js";
import { visit } from "./editor.js";
import { button, count, empty, report } from "./widgets.js";

let found = null;

export async function poll() {
  found = await get("refusals");
}

export function view() {
  if (!found) return null;
  if (!found.total)
    return empty("No call has been refused", h("p", "Rules are counted here each time they refuse one."));
  const row = ({ workflow, state, rule, total }) => {
    const edit = () => visit(workflow, state).catch(report);
    return h(
      "tr",
      h("td.number", total.toLocaleString("en")),
      h("td", h("progress", { max: found.rules[0].total, value: total, "aria-hidden": "true" })),
      h("td.mono", rule),
      h("td.mono", state),
      h("td", workflow),
      h("td", button("Edit", edit, { class: "plain small", "aria-label": `Edit ${state} of ${workflow}` })),
    );
  };
  const heads = [
    h("th", { colspan: 2 }, "Refusals"),
    h("th", "Rule"),
    h("th", "State"),
    h("th", { colspan: 2 }, "Workflow"),
  ];
  return h(
    "div.page",
    h(
      "div.column",
      h("h1", "Rules that refuse most"),
      h(
        "p.faint",
        `${count(found.total, "refused call")} in this project. A rule near the top may be too tight.`,
      ),
      h("table", h("thead", h("tr", heads)), h("tbody", found.rules.map(row))),
    ),
  );
}
