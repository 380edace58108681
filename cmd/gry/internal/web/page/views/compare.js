import { get, withQuery } from "../api.js";
import { fill, h, problemLine } from "../dom.js";
import { chart, lineStyles, sample, wide } from "../draw/chart.js";
import { link, runFacts, runLinks, titleOf } from "./facts.js";
import { axisField, axisOf, measureTitle } from "./measures.js";
import { keepRefreshing, onChange, refreshFailure } from "./refresh.js";

export const mostRuns = lineStyles;

// A run that is not training is asked for less often, in case it is resumed.
const refreshPause = 2000, idleEvery = 5;

export async function compare({ root, query, signal, remember }) {
  const paths = [...new Set(query.getAll("path"))], change = h("a", { href: withQuery("#/library", { path: paths }) }, "Change the runs");
  if (paths.length === 0 || paths.length > mostRuns) {
    return fill(root, h("p", { class: "problem", role: "alert" }, paths.length ? `A chart holds at most ${mostRuns} runs.` : "No run is picked."), change);
  }
  const problem = problemLine(), summary = h("ul", { class: "entries card compared" }), notes = h("div"), charts = h("div", { class: "charts pairs" });
  const caution = h("p", { class: "note" });
  let by = axisOf(query, "steps"), runs = [], refreshes = 0;

  const show = onChange(({ runs, by }) => {
    const sound = runs.filter(run => run.curves), [shared, lone] = measuresOf(sound);
    fill(summary, runs.map(entry));
    caution.textContent = new Set(sound.map(run => run.game)).size > 1 ? "These runs are of different games, so their figures need not be comparable." : "";
    fill(notes,
      lone.length > 0 && h("p", { class: "note" }, `Measured by one run alone, and not drawn: ${lone.map(key => key.replaceAll("_", " ")).join(", ")}.`),
      shared.length === 0 && sound.length > 0 && h("p", { class: "note" }, "The runs share no measure yet."));
    fill(charts, shared.map(key => chart({
      ...describe(key), by, reached: Math.max(...sound.map(run => run[by])), size: wide.matches ? [520, 280] : undefined,
      lines: runs.map((run, style) => ({ name: titleOf(run.path), points: run.curves?.[key], style })).filter(line => line.points),
    })));
  });

  const draw = () => show({ runs, by, wide: wide.matches });

  // A run that cannot be read keeps its place, and the others are drawn.
  async function refresh() {
    const all = refreshes++ % idleEvery === 0;
    const read = (path, last) => get("run", { path }).catch(error => ({ ...last, path, failure: refreshFailure(error) }));
    runs = await Promise.all(paths.map((path, i) => all || runs[i].live ? read(path, runs[i]) : runs[i]));
    draw();
  }

  function setAxis(value) {
    by = value;
    remember({ path: paths, by });
    draw();
  }

  await refresh();
  fill(root, h("div", { class: "row spread top" }, h("h1", {}, "Runs compared"), h("div", { class: "row" }, change, axisField(by, setAxis))),
    h("div", { class: "stack" }, summary, caution, problem, charts, notes));
  wide.addEventListener("change", draw, { signal });
  keepRefreshing(refresh, refreshPause, signal, problem);
}

const entry = (run, style) => h("li", {}, sample(style), h("div", {},
  !run.curves ? h("strong", {}, run.path) : h("p", { class: "links" }, link(titleOf(run.path), "run", run.path, { class: "title" }), runLinks(run)),
  run.curves && h("p", { class: "note" }, runFacts(run)),
  run.failure && h("p", { class: "problem" }, run.failure)));

// The kinds of measure, the most telling first. A return only repeats its score.
const kinds = [
  { prefix: "exploitability", describe: () => ({ title: measureTitle("exploitability") }) },
  { prefix: "score/", describe: name => ({ title: `Score against ${name}`, range: [0, 1] }) },
  { prefix: "kept/", describe: name => ({ title: `Endgame ${name} kept: 1 is perfect play`, range: [0, 1] }) },
  { prefix: "", describe: key => ({ title: measureTitle(key) }) },
];

const kindOf = key => kinds.findIndex(({ prefix }) => key.startsWith(prefix));

function describe(key) {
  const kind = kinds[kindOf(key)];
  return kind.describe(key.slice(kind.prefix.length));
}

// measuresOf returns the keys that several of the runs have, and the rest.
function measuresOf(runs) {
  const keys = [...new Set(runs.flatMap(run => Object.keys(run.curves)))].filter(key => !key.startsWith("return/")).sort().sort((a, b) => kindOf(a) - kindOf(b));
  const shared = keys.filter(key => runs.filter(run => Object.hasOwn(run.curves, key)).length >= Math.min(2, runs.length));
  return [shared, keys.filter(key => !shared.includes(key))];
}
