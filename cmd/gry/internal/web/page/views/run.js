import { get } from "../api.js";
import { fill, h, problemLine } from "../dom.js";
import { chart, wide } from "../draw/chart.js";
import { playLink, runFacts, runLinks, titleOf } from "./facts.js";
import { axisField, axisOf, measureTitle } from "./measures.js";
import { keepRefreshing, onChange } from "./refresh.js";

const refreshPause = 2000;

export async function run({ root, query, signal, remember }) {
  const path = query.get("path");
  const problem = problemLine(), summary = h("div", { class: "card stack" }), charts = h("div", { class: "charts" });
  let by = axisOf(query, "seconds"), latest;

  const show = onChange(({ run, by }) => {
    const links = runLinks(run), all = chartsOf(run, by);
    fill(summary, h("div", { class: "row spread" }, h("div", {}, h("p", { id: "summary" }, runFacts(run)), links.length > 0 && h("p", { class: "links" }, links)), playLink(run)),
      run.done < 1 && h("progress", { value: run.done, "aria-label": "Training done" }));
    fill(charts, all.length > 0 ? all : h("p", { class: "note" }, "The run has measured nothing yet. Its curves appear here as it saves them."));
  });

  const draw = () => show({ run: latest, by, wide: wide.matches });

  async function refresh() {
    latest = await get("run", { path });
    draw();
  }

  function setAxis(value) {
    by = value;
    remember({ path, by });
    draw();
  }

  await refresh();
  fill(root, h("div", { class: "row spread top" }, h("h1", {}, titleOf(path)), axisField(by, setAxis)), h("div", { class: "stack" }, summary, problem, charts));
  wide.addEventListener("change", draw, { signal });
  keepRefreshing(refresh, refreshPause, signal, problem);
}

function chartsOf(run, by) {
  const { curves } = run, keys = Object.keys(curves).sort();
  const group = prefix => keys.filter(key => key.startsWith(prefix)).map(key => ({ name: key.slice(prefix.length), points: curves[key] }));
  const single = key => ({ title: measureTitle(key), lines: [{ points: curves[key] }] });
  return [
    ...curves.exploitability ? [{ ...single("exploitability"), large: true }] : [],
    { title: "Score against the baselines", lines: group("score/"), range: [0, 1], large: !curves.exploitability },
    { title: "Endgames kept: 1 is perfect play", lines: group("kept/"), range: [0, 1] },
    ...keys.filter(key => !key.includes("/") && key !== "exploitability").map(single),
  ].filter(({ lines }) => lines.length > 0).map(described => chart({ ...described, by, reached: run[by] }));
}
