// The small parts that every page uses: icons, buttons, fields, diffs, notices and dialogs.

import { h, redraw } from "./dom.js";

const ICONS = {
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  cross: "M4 4l8 8M12 4l-8 8",
  tick: "M3 8.5l3.2 3.2L13 4.5",
  alert: "M8 3.5v5.5M8 12.3v.2",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  left: "M10 3L5 8l5 5",
  right: "M6 3l5 5-5 5",
  up: "M8 13V3M4 7l4-4 4 4",
  arrow: "M2.5 8h11M9.5 4l4 4-4 4",
  play: "M5 3l8 5-8 5z",
  dot: "M8 7.5v1",
  pause: "M6 4v8M10 4v8",
  gauge: "M3 13V8M8 13V3M13 13V6",
};

export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));
}

export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, label);
}

export function iconButton(name, title, onclick, props = {}) {
  return button(icon(name), onclick, { class: "plain square", title, "aria-label": title, ...props });
}

export function labelled(label, control) {
  return h("label.field", h("span", label), control);
}

export function select(options, value, props) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h(
    "select",
    { value, ...props },
    pairs.map(([value, text]) => h("option", { value }, text)),
  );
}

/** A form that hands `submit` its fields by name, and is cleared if that does not fail. */
export function form(selector, submit, ...children) {
  async function onsubmit(event) {
    event.preventDefault();
    const fields = [...event.target.elements].filter((each) => each.name);
    const sent = new Map(fields.map((each) => [each, each.value]));
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
      for (const [field, value] of sent) if (field.type === "text" && field.value === value) field.value = "";
    } catch (error) {
      complain(
        fields.find((each) => each.tagName === "INPUT"),
        error,
      );
    }
  }
  return h(selector, { onsubmit, autocomplete: "off" }, children);
}

/** Show `error` at a field, until the person types there again. */
export function complain(field, error) {
  report(error);
  field?.setAttribute("aria-invalid", "true");
  field?.addEventListener("input", () => field.removeAttribute("aria-invalid"), { once: true });
}

/** Text in which `backticks` mark code. */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", part) : part));
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function empty(title, ...words) {
  return h("div.empty", h("h2", title), words);
}

export function diff(rows, label) {
  const lines = rows.map(([look, text]) => h("div", { class: look }, text));
  return h("div.diff", { tabindex: 0, role: "group", "aria-label": label }, lines);
}

export function output(text) {
  return h("div.output", { tabindex: 0, role: "group", "aria-label": "Output" }, h("pre", text));
}

let notice = null;
let dialog = null;

export function notify(text, tone = "good") {
  const shown = (notice = { text, tone });
  redraw();
  setTimeout(() => {
    if (notice === shown) notice = null;
    redraw();
  }, 7000);
}

export function report(error) {
  notify(error.message, "bad");
}

/**
 * Ask something. `body` is drawn afresh each time, and `confirms` puts the focus on the `action` button.
 * The dialog closes once `submit` has not failed, and then calls the function that it gave, if any.
 */
export function openDialog({ title, action, body, submit, confirms, onclose }) {
  dialog = { title, action, body, submit, confirms, onclose, key: Math.random() };
  redraw();
}

export function overlays() {
  const words = notice && h("p", { class: notice.tone }, prose(notice.text));
  return [dialog && dialogView(dialog), h("div.notice", { key: "notice", role: "status" }, words)];
}

function dialogView(shown) {
  const close = () => document.querySelector("dialog")?.close();
  async function onsubmit(event) {
    event.preventDefault();
    if (shown.busy) return;
    shown.busy = true;
    try {
      const afterwards = await shown.submit(Object.fromEntries(new FormData(event.target)));
      close();
      afterwards?.();
    } catch (error) {
      shown.error = error.message;
    }
    shown.busy = false;
    redraw();
  }
  function onclose() {
    if (dialog === shown) dialog = null;
    shown.onclose?.();
    redraw();
  }
  return h(
    "dialog",
    { key: shown.key, "aria-label": shown.title, created: (node) => node.showModal(), onclose },
    h(
      "form",
      { onsubmit, autocomplete: "off" },
      h("h2", shown.title),
      h("div.body", shown.body()),
      shown.error && h("p.error", { role: "alert" }, prose(shown.error)),
      h("footer", button("Cancel", close), h("button.primary", { autofocus: shown.confirms }, shown.action)),
    ),
  );
}
