// Views are plain data, which `patch` brings the page in line with. A string only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();
let root = () => [];
let waiting = null;

/** Describe an element: `h("a.wide", {href}, "text", ...)`. The properties may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const props = rest[0]?.constructor === Object && !rest[0].tag ? { ...rest.shift() } : {};
  props.class = [...classes, props.class].flat().filter(Boolean).join(" ") || null;
  return { tag, props, children: rest.flat(Infinity) };
}

export function mount(view) {
  root = view;
  return redraw();
}

/** Draw the page again, once however often it is asked for. Resolves when that is done. */
export function redraw() {
  waiting ??= Promise.resolve().then(() => {
    waiting = null;
    patch(document.getElementById("studio"), root());
  });
  return waiting;
}

/** Make an event handler that changes something and then redraws. */
export function changing(change) {
  return (event) => {
    change(event);
    redraw();
  };
}

function patch(parent, views) {
  const old = drawn.get(parent) ?? new Map();
  const now = new Map();
  views.forEach((view, index) => {
    if (view === null || view === undefined || view === false || view === "") return;
    const key = `${view.tag}:${view.props?.key ?? `#${index}`}`;
    const { node, view: before } = old.get(key) ?? { node: create(parent, view) };
    if (view !== before) update(node, view, before);
    now.set(key, { node, view });
  });
  for (const [key, { node }] of old) if (!now.has(key)) node.remove();
  let next = parent.firstChild;
  for (const { node } of now.values()) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  drawn.set(parent, now);
}

function create(parent, { tag }) {
  if (!tag) return document.createTextNode("");
  const isShape = tag === "svg" || parent.namespaceURI === SVG;
  return isShape ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(node, view, before) {
  if (!view.tag) {
    node.data = view;
    return;
  }
  patch(node, view.children);
  const old = before?.props ?? {};
  for (const name in { ...old, ...view.props }) {
    const value = view.props[name];
    if (name === "checked") node.checked = value;
    else if (name === "value" && view.tag !== "option") {
      // What a person is typing stays until the value behind it changes.
      const isDue = value !== old.value || (view.tag === "select" && value !== undefined);
      if (isDue && node.value !== value) node.value = value;
    } else if (value === old[name] || name === "key") continue;
    else if (name === "created") {
      if (!before) queueMicrotask(() => value(node));
    } else if (name.startsWith("on")) node[name] = value;
    else if (value === null || value === undefined || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
}
