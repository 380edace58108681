import { get, withQuery } from "../api.js";
import { button, fill, h, problemLine } from "../dom.js";
import { leagueFacts, leagueLinks, link, runFacts, titleOf } from "./facts.js";
import { keepRefreshing, onChange } from "./refresh.js";

const refreshPause = 3000;

const frame = (title, address) => h("iframe", { class: "report", title, src: address });

const ownLink = address => h("a", { href: address, target: "_blank", "data-key": "own" }, "Open the report on its own");

export async function league({ root, query, signal }) {
  const path = query.get("path"), address = withQuery("league", { path });
  const problem = problemLine(), summary = h("div"), holder = h("div");
  let rated = null;

  // Rating takes long and loses the reader's place, so it waits for a request or the league's end.
  function draw(league, rate = rated === null || league.state !== "playing" && league.games !== rated) {
    if (rate) fill(holder, frame("The league's report", address));
    if (rate) rated = league.games;
    fill(summary, h("p", { id: "summary", class: "note" }, leagueFacts(league)),
      h("p", { class: "links" }, leagueLinks(league), ownLink(address), league.games !== rated && button("Rate the new games", () => draw(league, true), { class: "quiet" })));
  }

  const show = onChange(draw), refresh = async () => show(await get("league", { path }));
  await refresh();
  fill(root, h("h1", { class: "tight" }, titleOf(path)), summary, problem, holder);
  keepRefreshing(refresh, refreshPause, signal, problem);
}

export async function runReport({ root, query }) {
  const path = query.get("path"), address = withQuery("run", { path }), run = await get("run", { path });
  fill(root, h("h1", { class: "tight" }, titleOf(path)),
    h("p", { class: "note" }, runFacts(run), run.live && run.report && ". The report is from when it last stopped."),
    h("p", { class: "links" }, link("Curves", "run", path), run.report && ownLink(address)),
    run.report ? frame("The run's report", address) : h("p", { class: "problem", role: "alert" }, "This run has no report. gry train writes one when it ends or is interrupted."));
}
