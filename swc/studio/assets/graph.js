// Draws the shapes that the server laid out, and lets a person pan, zoom, drag and join them.

import { h, redraw } from "./dom.js";
import { iconButton } from "./widgets.js";

const READABLE = 0.9;
const RADIUS = { start: 7, working: 8, final: 17, failure: 17 };
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const middle = ([x, y, width, height]) => [x + width / 2, y + height / 2];

export class Graph {
  /** Without `actions` the graph is only looked at. They are select, follow, move, join and key. */
  constructor(actions = null) {
    Object.assign(this, { actions, x: 0, y: 0, scale: 1, steered: false, drag: null, cursor: null });
  }

  /** `looks` gives the classes of a node and of an edge. */
  view(graph, looks, ...overlays) {
    if (graph !== this.graph) queueMicrotask(() => this.steered || this.frame(READABLE));
    this.graph = graph;
    const states = graph.nodes.filter((node) => node.state !== null);
    const stop = states.find((node) => node.state === this.cursor) ?? states[0];
    const lifted = (edge) => this.drag?.by && [edge.source, edge.target].includes(this.drag.node.key);
    const edges = graph.edges.filter((edge) => !lifted(edge));
    const created = (node) => {
      this.canvas = node;
      node.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
      new ResizeObserver(() => (this.steered ? this.place() : this.frame(READABLE))).observe(node);
    };
    return h(
      "div.graph",
      { class: this.actions && "editable" },
      h(
        "svg.canvas",
        { created, role: "group", "aria-label": "Graph", onpointerdown: (event) => this.press(event, null) },
        h(
          "g",
          h(
            "g",
            edges.map((edge) => this.edge(edge, looks.edge(edge))),
          ),
          h(
            "g",
            edges.map((edge) => this.label(edge, looks.edge(edge))),
          ),
          h("g", this.bands(graph.edges.filter(lifted))),
          h(
            "g",
            graph.nodes.map((node) => this.node(node, looks.node(node), node === stop)),
          ),
        ),
      ),
      h(
        "div.zoom",
        iconButton("minus", "Zoom out", () => this.zoom(0.8)),
        iconButton("plus", "Zoom in", () => this.zoom(1.25)),
        iconButton("fit", "Fit the whole graph", () => this.fit()),
      ),
      overlays,
    );
  }

  node(node, look, isTabStop) {
    const [x, y, width, height] = node.box;
    const [dx, dy] = (this.drag?.node?.key === node.key && this.drag.by) || [0, 0];
    const rx = RADIUS[node.kind] ?? 3;
    const handlers = node.state !== null && {
      role: this.actions ? "button" : "img",
      tabindex: isTabStop ? 0 : -1,
      "aria-label": `${node.kind === "working" ? "state" : node.kind} ${node.title}`,
      "data-state": node.state,
      onpointerdown: (event) => this.actions && this.press(event, node),
      onkeydown: (event) => this.key(event, node),
      onfocus: (event) => event.target.matches(":focus-visible") && this.reveal(node.state),
    };
    const key = node.state === null ? node.key : `state ${node.state}`;
    const port = this.actions && node.kind === "working";
    return h(
      "g.node",
      { key, class: [node.kind, look].flat(), transform: `translate(${x + dx} ${y + dy})`, ...handlers },
      h("rect.halo", { x: -4, y: -4, width: width + 8, height: height + 8, rx: rx + 4 }),
      h("rect.box", { width, height, rx }),
      h("text.title", { x: width / 2, y: node.details.length ? 20 : 22 }, node.title),
      port && h("circle.port", { cx: width, cy: height / 2, r: 6 }, h("title", "Drag to another state")),
      node.details.map((line, row) => h("text", { x: width / 2, y: 37 + 14 * row }, line)),
    );
  }

  edge(edge, look) {
    return h(
      "g.edge",
      {
        class: [edge.asks && "asks", edge.indirect && "indirect", look].flat(),
        onclick: () => this.follow(edge),
      },
      h("path.reach", { d: edge.path }),
      h("path.shaft", { d: edge.path }),
      h("path.head", { d: edge.head }),
    );
  }

  label(edge, look) {
    const [x, y, width, height] = edge.box;
    const lines = edge.label.map((line, row) => h("text", { x: x + width / 2, y: y + 13 + 14 * row }, line));
    const props = { class: [edge.asks && "asks", look].flat(), onclick: () => this.follow(edge) };
    return lines.length > 0 && h("g.label", props, h("rect", { x, y, width, height, rx: 4 }), lines);
  }

  /** The straight lines that follow the pointer during a drag. */
  bands(lifted) {
    const { node, by, to } = this.drag ?? {};
    const band = ([x1, y1], [x2, y2]) => h("line.band", { x1, y1, x2, y2 });
    if (to) return band(middle(node.box), to);
    const at = (key) => {
      const [x, y] = middle(this.graph.nodes.find((each) => each.key === key).box);
      return key === node.key ? [x + by[0], y + by[1]] : [x, y];
    };
    return lifted.map((edge) => band(at(edge.source), at(edge.target)));
  }

  follow(edge) {
    const { state } = this.graph.nodes.find((node) => node.key === edge.source);
    if (state !== null) this.actions?.follow(state, edge.line);
  }

  press(start, node) {
    if (start.button !== 0) return;
    start.stopPropagation();
    const joins = start.target.classList.contains("port");
    const [x, y] = [this.x, this.y];
    const gesture = new AbortController();
    const on = (type, listener) => addEventListener(type, listener, { signal: gesture.signal });
    let moved = false;
    on("pointermove", (event) => {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      moved ||= Math.hypot(dx, dy) > 4;
      if (!moved) return;
      if (!node) return this.steer(x + dx, y + dy);
      this.drag = joins ? { node, to: this.point(event) } : { node, by: [dx / this.scale, dy / this.scale] };
      redraw();
    });
    const end = async (event) => {
      gesture.abort();
      const over = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-state]");
      if (event.type === "pointerup") {
        if (!moved && (node || start.target === this.canvas)) this.actions?.select(node?.state ?? null);
        else if (joins && over) this.actions.join(node.state, over.dataset.state);
        else if (this.drag?.by) await this.shift(node, this.drag.by);
      }
      this.drag = null;
      redraw();
    };
    on("pointerup", end);
    on("pointercancel", end);
  }

  shift(node, [dx, dy]) {
    const [x, y] = middle(node.box);
    this.steered = true;
    return this.actions.move(node.state, Math.round(x + dx), Math.round(y + dy));
  }

  key(event, node) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = DIRECTIONS[event.key];
    if (direction && event.shiftKey && this.actions)
      this.shift(
        node,
        direction.map((each) => each * 20),
      );
    else if (direction) this.focus(this.neighbour(node, direction).state);
    else if (event.key === "+" || event.key === "=") this.zoom(1.25);
    else if (event.key === "-") this.zoom(0.8);
    else if (event.key === "0") this.fit();
    else if (!this.actions?.key(event.key, node)) return;
    event.preventDefault();
  }

  /** Find the nearest state in a direction, where being off to the side counts double. */
  neighbour(node, [dx, dy]) {
    const [x, y] = middle(node.box);
    const distance = (other) => {
      const [ox, oy] = middle(other.box);
      const [ahead, aside] = [(ox - x) * dx + (oy - y) * dy, (ox - x) * dy + (oy - y) * dx];
      return other.state !== null && ahead > 1 ? ahead + 2 * Math.abs(aside) : Infinity;
    };
    return this.graph.nodes.reduce((best, other) => (distance(other) < distance(best) ? other : best), node);
  }

  async focus(state) {
    this.cursor = state;
    this.actions?.select(state);
    await redraw();
    this.canvas.querySelector('[tabindex="0"]')?.focus({ preventScroll: true });
    this.reveal(state);
  }

  /** Bring a state into view, if it is not. */
  reveal(state) {
    const node = this.graph?.nodes.find((each) => each.state === state);
    if (!node || !this.canvas) return;
    const { width, height } = this.canvas.getBoundingClientRect();
    const [x, y, wide, high] = node.box.map((each) => each * this.scale);
    const [left, top] = [this.x + x, this.y + y];
    if (left < 0 || top < 0 || left + wide > width || top + high > height) {
      this.steer((width - wide) / 2 - x, (height - high) / 2 - y);
    }
  }

  fit() {
    this.frame(0);
    this.steered = this.scale < READABLE;
  }

  /** Show as much as fits at a scale of at least `least`, and if that is not all, the start. */
  frame(least) {
    const { width, height } = this.canvas?.getBoundingClientRect() ?? {};
    if (!width) return;
    const [left, top, wide, high] = this.graph.extent;
    const scale = Math.max(least, Math.min(width / wide, height / high, 1.15));
    const across = wide * scale <= width + 1 ? left + wide / 2 : middle(this.graph.nodes[0].box)[0];
    this.scale = scale;
    this.x = width / 2 - across * scale;
    this.y = Math.max((height - high * scale) / 2, 0) - top * scale;
    this.place();
  }

  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode ? 16 : 1;
    if (event.ctrlKey || event.metaKey) this.zoom(2 ** (-Math.sign(event.deltaY) / 8), event);
    else this.steer(this.x - event.deltaX * pixels, this.y - event.deltaY * pixels);
  }

  zoom(factor, pointer) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const [x, y] = this.point(pointer ?? { clientX: left + width / 2, clientY: top + height / 2 });
    const before = this.scale;
    this.scale = Math.min(Math.max(before * factor, 0.02), 3);
    this.steer(this.x + x * (before - this.scale), this.y + y * (before - this.scale));
  }

  point({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(clientX - left - this.x) / this.scale, (clientY - top - this.y) / this.scale];
  }

  steer(x, y) {
    Object.assign(this, { x, y, steered: true });
    this.place();
  }

  place() {
    this.canvas.firstChild.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }
}
