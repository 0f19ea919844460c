// One open file: its text, its undo history, and what the server has said of it.

import { get, post } from "./api.js";
import { redraw } from "./dom.js";
import { report } from "./widgets.js";

const PAUSE_MS = 60;
const BURST_MS = 1000;
const PATIENCE_MS = 3000;

export class Draft {
  /** `version` is that of the file on disk, or null for one that has never been saved. */
  constructor(name, text, version) {
    Object.assign(this, { name, text, version, saved: text, past: [], future: [], typedAt: 0 });
    Object.assign(this, { outline: null, graph: null, checks: null, onDisk: null, queue: Promise.resolve() });
    this.refresh();
  }

  get isDirty() {
    return this.version === null || this.text !== this.saved;
  }

  get isChecked() {
    return this.checks?.text === this.text;
  }

  type(text) {
    if (performance.now() - this.typedAt > BURST_MS) this.replace(text);
    this.text = text;
    this.typedAt = performance.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(true), PAUSE_MS);
  }

  /**
   * Have the server make an edit, after those already asked for.
   * `given` holds its arguments, or is a function for them. `made` is called just before it is shown.
   */
  edit(edit, given, made) {
    const done = this.queue.then(async () => {
      const { name, text } = this;
      const outline = await post("edit", { name, text, edit, arguments: given.call ? given() : given });
      if (this.text !== text) throw new Error("The text changed meanwhile, so that edit was not made.");
      this.replace(outline.text);
      made?.();
      this.show(outline);
    });
    this.queue = done.catch(() => {});
    return done;
  }

  undo() {
    return this.travel(this.past, this.future);
  }

  redo() {
    return this.travel(this.future, this.past);
  }

  /** Write the text that the person has reviewed. */
  async save(text) {
    const { version } = await post("save", { name: this.name, text, version: this.version });
    Object.assign(this, { version, saved: text, onDisk: null });
  }

  /** Follow the file on disk, unless that would lose an edit. Ask again for what was lost on the way. */
  async watch() {
    const known = this.version;
    const found = await get("open", { name: this.name });
    if (this.wasCutOff) this.recheck();
    if (this.version !== known) return;
    this.onDisk = found.version === known ? null : found;
    if (this.onDisk && found.version === null) Object.assign(this, { version: null, onDisk: null });
    else if (this.onDisk && !this.isDirty) this.reload();
  }

  /** Look again at the same text, since a library or a callee may have changed on disk. */
  recheck() {
    this.wasCutOff = false;
    // An answer that is still on its way may be as old as the one that is shown.
    for (const answer of [this.checks, this.running]) if (answer) answer.text = null;
    this.refresh();
  }

  reload() {
    const { text, version } = this.onDisk;
    this.replace(text);
    Object.assign(this, { version, saved: text, onDisk: null });
    this.refresh();
  }

  async travel(from, to) {
    await this.queue;
    if (!from.length) return;
    to.push(this.text);
    this.text = from.pop();
    this.typedAt = 0;
    this.refresh();
  }

  replace(text) {
    if (text === this.text) return;
    this.past.push(this.text);
    Object.assign(this, { text, future: [], typedAt: 0 });
  }

  /** Have the text drawn, one request at a time, so that fast typing builds up no backlog. */
  async refresh(isTyping = false) {
    const { name, text } = this;
    redraw();
    if (this.isDrawing) return;
    this.isDrawing = true;
    const outline = await post("outline", { name, text }).catch((error) => {
      this.wasCutOff ||= !error.status;
      if (error.status) report(error);
    });
    this.isDrawing = false;
    if (this.text !== text) this.refresh(isTyping);
    else if (outline) this.show(outline, isTyping);
  }

  show(outline, isTyping = false) {
    this.outline = outline;
    // Half-typed text would make the graph jump about, so the last whole one stays.
    if (!(isTyping && outline.graph?.rough && this.graph && !this.graph.rough)) this.graph = outline.graph;
    this.check();
    redraw();
  }

  /** Verify the text, one request at a time. One that is out of date is given a little while, then ended. */
  async check() {
    const { name, text, running } = this;
    if (running) {
      if (running.text !== text) setTimeout(() => running.control.abort(), PATIENCE_MS);
      return;
    }
    this.running = { text, control: new AbortController() };
    try {
      const found = await post("check", { name, text }, this.running.control.signal);
      this.checks = { ...found, text: this.running.text };
    } catch (error) {
      if (error.name !== "AbortError") {
        this.checks = { failure: error.message, text: this.running.text };
        this.wasCutOff ||= !error.status;
      }
    }
    this.running = null;
    if (!this.isChecked) this.check();
    redraw();
  }
}
