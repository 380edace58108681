import { get } from "../api.js";
import { fill, h, problemLine, sentence } from "../dom.js";
import { chart } from "../draw/chart.js";
import { playLink, runState, runSummary } from "./library.js";

const refreshPause = 2000;

export async function run({ root, query, signal }) {
  const path = query.get("path");
  const problem = problemLine(), summary = h("div", { class: "card stack" }), charts = h("div", { class: "charts" });
  let shown;

  function draw(run) {
    const text = JSON.stringify(run);
    if (text === shown) return;
    shown = text;
    fill(summary, h("div", { class: "row spread" }, h("span", { id: "summary" }, [run.game, runSummary(run), runState(run)].join(" · ")), playLink(run)),
      run.done < 1 && h("progress", { value: run.done, "aria-label": "Training done" }));
    const all = chartsOf(run.curves);
    fill(charts, all.length > 0 ? all : h("p", { class: "note" }, "The run has measured nothing yet. Its curves appear here as it saves them."));
  }

  async function refresh() {
    if (signal.aborted) return;
    try {
      if (!document.hidden) draw(await get("run", { path }));
      problem.textContent = "";
    } catch (error) {
      problem.textContent = sentence(error.message);
    }
    setTimeout(refresh, refreshPause);
  }

  draw(await get("run", { path }));
  fill(root, h("h1", {}, path), h("div", { class: "stack" }, summary, problem, charts));
  setTimeout(refresh, refreshPause);
}

function chartsOf(curves) {
  const keys = Object.keys(curves).sort();
  const against = prefix => keys.filter(key => key.startsWith(prefix)).map(key => ({ name: key.slice(prefix.length), points: curves[key] }));
  const single = key => ({ title: key.replaceAll("_", " "), lines: [{ points: curves[key] }] });
  return [
    { title: "Score against the baselines", lines: against("score/"), range: [0, 1], large: true },
    curves.exploitability
      ? { ...single("exploitability"), title: "Exploitability: 0 is perfect play", large: true }
      : { title: "Mean return against the baselines", lines: against("return/"), large: true },
    ...keys.filter(key => !key.includes("/") && key !== "exploitability").map(single),
  ].filter(({ lines }) => lines.length > 0).map(chart);
}
