// The frame round the four pages, and the polling that keeps them live.

import { logo } from "./api.js";
import * as approvals from "./approvals.js";
import { h, mount, redraw } from "./dom.js";
import * as editor from "./editor.js";
import * as refusals from "./refusals.js";
import * as runs from "./runs.js";
import { overlays, prose } from "./widgets.js";

const PAGES = { editor, runs, approvals, refusals };
const POLL_MS = 1000;
const PROJECT = document.getElementById("studio").dataset.project;
let trouble = null;

function route() {
  const [name, detail] = location.hash.slice(1).split("/");
  return Object.hasOwn(PAGES, name) ? [name, detail] : ["editor"];
}

function view() {
  const [current] = route();
  const waiting = approvals.waiting.length;
  const tab = (name) => {
    const badge = name === "approvals" && waiting > 0 && h("span.badge", waiting);
    const title = name[0].toUpperCase() + name.slice(1);
    return h("a", { href: `#${name}`, "aria-current": name === current && "page" }, title, badge);
  };
  document.title = `${waiting ? `(${waiting}) ` : ""}${PROJECT} · swc studio`;
  return [
    h(
      "header.top",
      h("span.brand", h("img", { src: logo, alt: "" }), "swc ", h("span.faint", "studio")),
      h("nav", { "aria-label": "Pages" }, Object.keys(PAGES).map(tab)),
      h("span.gap"),
      h("span.mono.faint", { title: "The project" }, PROJECT),
    ),
    trouble && h("p.banner", { role: "alert" }, prose(trouble)),
    h("main", { key: current }, PAGES[current].view()),
    ...overlays(),
  ];
}

async function poll() {
  const [name, detail] = route();
  const asked = [approvals.refresh(), !document.hidden && PAGES[name].poll?.(detail)];
  trouble = (await Promise.allSettled(asked)).find((each) => each.reason)?.reason.message;
  redraw();
}

async function keepPolling() {
  await poll();
  setTimeout(keepPolling, POLL_MS);
}

addEventListener("hashchange", () => {
  approvals.forgetTrees();
  redraw();
  poll();
});
addEventListener("keydown", (event) => {
  if (route()[0] === "editor" && !document.querySelector("dialog")) editor.shortcut(event);
});
addEventListener("focus", editor.recheck);
addEventListener("beforeunload", (event) => editor.hasUnsaved() && event.preventDefault());
mount(view);
keepPolling();
