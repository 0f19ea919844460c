// Saving shows what will change: in the text, and in what an agent can do.

import { post } from "./api.js";
import { h, redraw } from "./dom.js";
import { count, diff, notify, openDialog, prose } from "./widgets.js";

const TONES = { equivalent: "good", tighter: "good", looser: "warn", incomparable: "warn", undecided: "bad" };

export async function review(draft) {
  // A field makes its edit when it is left.
  const focused = document.activeElement;
  focused.blur();
  focused.focus();
  await draft.queue;
  if (!draft.isDirty) return;
  const { name, text } = draft;
  const { rows } = await post("changes", { name, text });
  const control = new AbortController();
  let found = null;
  const verdict = post("verdict", { name, text }, control.signal)
    .catch((error) => ({ verdict: "undecided", meaning: error.message }))
    .then((answer) => (found = answer));
  verdict.then(redraw);

  async function submit() {
    // The comparison reads the file, so the file is written only after it, or instead of it.
    const known = await Promise.race([verdict, new Promise((done) => setTimeout(done, 3000))]);
    await draft.save(text);
    notify(
      known ? `Saved ${name}: ${known.verdict}, ${known.meaning}.` : `Saved ${name}, without a verdict.`,
    );
  }
  function body() {
    const errors = draft.isChecked && draft.checks.errors;
    return [
      h(
        "div.comparison",
        { role: "status" },
        found ? verdictView(found) : h("p.faint", "Comparing every run of the two versions…"),
      ),
      errors > 0 &&
        h("p.error", `It has ${count(errors, "error")}. It can be saved, but no run will start from it.`),
      diff(rows, "Changes to the text"),
    ];
  }
  openDialog({
    title: `Save ${name}`,
    action: "Save file",
    body,
    submit,
    confirms: true,
    onclose: () => control.abort(),
  });
}

function verdictView({ verdict, meaning, newly_allowed, newly_refused }) {
  const run = (title, steps) =>
    steps && [
      h("h3", title),
      h(
        "ol.mono",
        steps.map((step) => h("li", prose(step))),
      ),
    ];
  return [
    h("p", h("span.pill", { class: TONES[verdict] }, verdict), " ", meaning),
    run("Newly allowed", newly_allowed),
    run("Newly refused", newly_refused),
  ];
}
