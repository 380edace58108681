import { get } from "../api.js";
import { fill, h, problemLine } from "../dom.js";
import { chart } from "../draw/chart.js";
import { keepRefreshing, playLink, runState, runSummary } from "./library.js";

const refreshPause = 2000;
const titles = new Map([["exploitability", "Exploitability: 0 is perfect play"], ["kl", "KL divergence of an update"]]);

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
    draw(await get("run", { path }));
    problem.textContent = "";
  }

  await refresh();
  fill(root, h("h1", {}, path), h("div", { class: "stack" }, summary, problem, charts));
  keepRefreshing(refresh, refreshPause, signal, text => { problem.textContent = text; });
}

function chartsOf(curves) {
  const keys = Object.keys(curves).sort();
  const group = prefix => keys.filter(key => key.startsWith(prefix)).map(key => ({ name: key.slice(prefix.length), points: curves[key] }));
  const single = key => ({ title: titles.get(key) ?? key.replaceAll("_", " "), lines: [{ points: curves[key] }] });
  return [
    ...curves.exploitability ? [{ ...single("exploitability"), large: true }] : [],
    { title: "Score against the baselines", lines: group("score/"), range: [0, 1], large: !curves.exploitability },
    { title: "Endgames kept: 1 is perfect play", lines: group("kept/"), range: [0, 1] },
    ...keys.filter(key => !key.includes("/") && key !== "exploitability").map(single),
  ].filter(({ lines }) => lines.length > 0).map(chart);
}
