import { get, withQuery } from "../api.js";
import { button, fill, h, problemLine, sentence } from "../dom.js";
import { mostRuns } from "./compare.js";
import { counted, datasetGame, datasetState, facts, leagueFacts, leagueLinks, link, names, playLink, runFacts, runLinks, titleOf } from "./facts.js";
import { keepRefreshing, onChange } from "./refresh.js";

const refreshPause = 3000;

export async function library({ root, query, signal, remember }) {
  const problem = problemLine(), lists = h("div", { class: "stack" }), picking = h("div", { class: "row picking" });
  let picked = query.getAll("path"), offered = [];

  function pick(paths) {
    picked = paths.filter(path => offered.includes(path));
    remember({ path: picked });
    for (const box of lists.querySelectorAll(".pick")) box.checked = picked.includes(box.value);
    picking.classList.toggle("active", picked.length > 0);
    fill(picking,
      picked.length >= 2 && picked.length <= mostRuns
        ? h("a", { id: "compare", class: "button primary", "data-key": "compare", href: withQuery("#/compare", { path: picked }) }, `Compare ${picked.length} runs`)
        : h("span", { class: "note" }, picked.length > mostRuns ? `A chart holds at most ${mostRuns} runs.` : `Tick ${picked.length ? "another run" : "runs"} to compare them on one chart.`),
      picked.length < offered.length && offered.length <= mostRuns && button("Tick all", () => pick(offered), { class: "quiet" }),
      picked.length > 0 && button("Clear", () => pick([]), { class: "quiet" }));
  }

  const pickBox = ({ path }) => offered.length > 1 && offered.includes(path) && h("input", {
    type: "checkbox", class: "pick", value: path, "data-key": `pick ${path}`, "aria-label": `Compare ${path}`,
    onchange: event => pick(event.target.checked ? [...picked, path] : picked.filter(other => other !== path)),
  });

  const show = onChange(({ runs, models, datasets, league_details: leagues, cut }) => {
    offered = runs.filter(run => !run.problem).map(run => run.path);
    fill(lists,
      cut && h("p", { class: "note" }, "The folder is too large to search whole. Give gry serve a smaller one to see the rest."),
      section("Runs", "gry train checkers", runs.map(run => item("run", run, runFacts, runLinks(run), playLink(run), pickBox(run))), offered.length > 1 && picking),
      models.length > 0 && section("ONNX models", "", models.map(model => item(null, model, () => model.game, [], playLink(model)))),
      section("Datasets", "gry selfplay checkers --agent scripted --out data/scripted", datasets.map(dataset => item("dataset", dataset, datasetFacts, []))),
      section("Leagues", "gry league checkers --agent scripted --agent random --out leagues/first", leagues.map(league => item("league", league, leagueFacts, leagueLinks(league)))));
    pick(picked);
  });

  const refresh = async () => show(await get("shelf"));
  await refresh();
  fill(root, h("h1", {}, "Library"), h("div", { class: "stack" }, problem, lists));
  keepRefreshing(refresh, refreshPause, signal, problem);
}

const datasetFacts = dataset => facts(datasetGame(dataset), names(dataset.agents), dataset.episodes ? counted(dataset.episodes, "episode") : datasetState(dataset));

const section = (title, command, items, foot) => h("section", { class: "card" }, h("h2", {}, title),
  items.length > 0 ? h("ul", { class: "entries" }, items) : h("p", { class: "note" }, "None in the served folder yet. This makes one: ", h("code", {}, command)), foot);

const item = (route, entry, describe, links, action, box) => h("li", {}, box,
  h("div", {},
    entry.problem || !route ? h("strong", {}, entry.path) : link(titleOf(entry.path), route, entry.path, { class: "title" }),
    entry.problem ? h("p", { class: "problem" }, sentence(entry.problem)) : h("p", { class: "note" }, describe(entry)),
    links.length > 0 && h("p", { class: "links" }, links)),
  !entry.problem && action);
