// The text pane: a plain textarea, over a coloured copy of its lines.

import { changing, h } from "./dom.js";

const colours = new WeakMap();

/** `marks` gives the classes of a line, by its number. `onCaret` is told the line that was clicked. */
export function codeView(draft, marks, onCaret) {
  const coloured = piecesByText(draft.outline);
  const lines = draft.text.split("\n").map((text, index) => {
    return h("div", { class: marks(index + 1) }, coloured.get(text) ?? text);
  });
  const input = h("textarea", {
    value: draft.text,
    "aria-label": "Workflow text",
    spellcheck: "false",
    autocapitalize: "off",
    oninput: changing((event) => draft.type(event.target.value)),
    onkeydown: keepIndent,
    onclick: ({ target }) => onCaret(target.value.slice(0, target.selectionStart).split("\n").length),
  });
  return h(
    "section.code",
    { key: draft.name },
    h("div.sheet", h("div.lines", { "aria-hidden": "true" }, lines), input),
  );
}

/** Scroll to some lines, and with `enter`, put the caret there. */
export function showLines(first, last = first, enter = false) {
  const lines = document.querySelector(".code .lines")?.children;
  if (enter) {
    const input = document.querySelector(".code textarea");
    const start = input.value.split("\n", first).join("\n").length;
    input.setSelectionRange(start, start);
    input.focus({ preventScroll: true });
  }
  for (const number of [last, first]) lines?.[number - 1]?.scrollIntoView({ block: "nearest" });
}

/** Lines are looked up by their text, so that the untouched ones keep their colours while a person types. */
function piecesByText(outline) {
  if (!outline) return new Map();
  if (!colours.has(outline)) {
    const entries = outline.lines.map((pieces) => [
      pieces.map(([, text]) => text).join(""),
      pieces.map(([look, text]) => (look ? h("span", { class: look }, text) : text)),
    ]);
    colours.set(outline, new Map(entries));
  }
  return colours.get(outline);
}

function keepIndent(event) {
  if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
  const input = event.target;
  const line = input.value.slice(0, input.selectionStart).split("\n").at(-1);
  event.preventDefault();
  document.execCommand(
    "insertText",
    false,
    `\n${line.match(/^\s*/)[0]}${line.trimEnd().endsWith("{") ? "  " : ""}`,
  );
}
