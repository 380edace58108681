// What the library's views say of runs, datasets and leagues.
import { withQuery } from "../api.js";
import { duration, grouped, h } from "../dom.js";

export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const titleOf = path => path === "." ? "The served folder" : path;

export const link = (label, route, path, attributes) =>
  h("a", { "data-key": `${label} ${path}`, href: withQuery(`#/${route}`, { path }), ...attributes }, label);

export const facts = (...all) => all.flat().filter(Boolean).flatMap(fact => [" · ", fact]).slice(1);

const state = (word, ...more) => h("span", {}, h("span", { class: ["state", word] }, word), more);

function runState({ done, live }) {
  if (done >= 1) return state(live ? "finishing" : "finished");
  return state(live ? "training" : "stopped", `, ${Math.floor(100 * done)}% done`);
}

export const runFacts = run => facts(run.game, `${run.algorithm}, ${counted(run.steps, "step")} in ${duration(run.seconds)}`, runState(run));

export const runLinks = run => [
  run.report && link("Report", "report", run.path),
  run.sample_games && link("Sample games", "dataset", run.sample_games),
  run.training_games && link("Training games", "dataset", run.training_games),
].filter(Boolean);

export const playLink = run =>
  h("a", { class: "button", "data-key": `play ${run.path}`, href: withQuery("#/", { game: run.game || null, agent: run.agent }) }, run.players === 1 ? "Watch it" : "Play against it");

// An import lifts a game's limits, which makes its name long, or that of another preset.
export function datasetGame({ game, preset }) {
  const [, base, options] = game.match(/^([^:]*):?(.*)$/s), name = preset ?? base;
  return options.length > 40 || name !== base ? h("span", { title: game }, `${name}, with options`) : game;
}

export const datasetState = ({ live }) => state(live ? "recording" : "unfinished");

const mostNames = 6;

export const names = all => all.length > mostNames ? `${all.slice(0, mostNames - 1).join(", ")} and ${grouped(all.length - mostNames + 1)} more` : all.join(", ");

export function leagueFacts(league) {
  if (!league.state) return "Not read yet.";
  const games = league.missing_games > 0 ? `${grouped(league.games)} of ${counted(league.games + league.missing_games, "game")}` : counted(league.games, "game");
  return facts(league.game, names(league.agents), state(league.state, `, ${games}`));
}

export const leagueLinks = league => league.dataset ? [link("Recorded games", "dataset", league.dataset)] : [];
