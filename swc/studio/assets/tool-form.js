// The inspector's sections for tools, commands and paths.

import { h } from "./dom.js";
import { adder, blank, inherited, section, suggestions } from "./fields.js";
import { button, iconButton, report } from "./widgets.js";

const KINDS = ["allow", "ask", "deny", "needs"];

export function toolSections(forms, block, edit) {
  const isToggle = ({ kind, tool, scope }) =>
    kind === "allow" && scope === null && forms.tools.includes(tool);
  const isCommand = ({ kind, tool, scope }) => kind === "allow" && scope !== null && tool === "Bash";
  const isOther = (entry) => !isToggle(entry) && !isCommand(entry);
  const add = ({ kind = "allow", tool = "Bash", scope }) => {
    return edit("add_tool", { kind, tool: tool.trim(), scope: scope.trim() || null });
  };

  function toggle(tool) {
    const isOwn = block.tools.some((entry) => isToggle(entry) && entry.tool === tool);
    const isGiven = !isOwn && Boolean(block.in_effect?.tools.includes(tool));
    const flip = () => edit(isOwn ? "remove_tool" : "add_tool", { kind: "allow", tool }).catch(report);
    return button(tool, flip, {
      class: "toggle",
      "aria-pressed": String(isOwn || isGiven),
      disabled: isGiven,
      title: isGiven && "Allowed by a top-level rule or a tool set",
    });
  }

  function chips(wanted, words) {
    const own = (entry) => {
      const remove = () => edit("remove_tool", entry).catch(report);
      const cross = iconButton("cross", `Remove ${words(entry)}`, remove);
      return h("span.chip", { class: entry.kind }, words(entry), cross);
    };
    const shared = (entry) => h("span.chip.shared", { class: entry.kind }, words(entry));
    return [
      h("div.chips", block.tools.filter(wanted).map(own)),
      inherited((block.in_effect?.inherited_tools ?? []).filter(wanted).map(shared)),
    ];
  }

  return [
    section("Tools", h("div.chips", forms.tools.map(toggle))),
    section(
      "Commands",
      chips(isCommand, (entry) => entry.scope),
      adder("Add command", add, blank("scope", "New command", "git status")),
    ),
    section(
      "Paths, questions and denials",
      chips(isOther, ({ kind, tool, scope }) => `${kind} ${tool}${scope === null ? "" : ` ${scope}`}`),
      adder(
        "Add rule",
        add,
        h(
          "select.short",
          { name: "kind", "aria-label": "Kind of rule" },
          KINDS.map((kind) => h("option", kind)),
        ),
        blank("tool", "Tool of rule", "Edit", { class: "short", list: "tools" }),
        blank("scope", "Path or command of rule", "src/**", { required: false }),
      ),
      suggestions("tools", [...forms.tools, ...forms.tool_sets]),
    ),
  ];
}
