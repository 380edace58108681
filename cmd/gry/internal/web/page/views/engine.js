import { explain, get, post } from "../api.js";
import { button, capital, checkbox, field, fill, h, select, sentence, signed } from "../dom.js";
import { numbered } from "./moves.js";
import { settings } from "./settings.js";

// A position is searched for each of these seconds in turn, and for the last only on request.
const efforts = [0.1, 1, 5], bestShown = 4, lineShown = 8;

export const scoreText = ({ value, result, distance, cursed }) => result ? `${cursed ? "cursed " : ""}${result}${distance ? ` in ${distance}` : ""}` : signed(value, 2);

export const sourcesText = ({ material, tablebase, pieces, warnings = [] }) => [
  material && "No network is shipped for these rules, so the engine counts material.",
  tablebase && `Endgames of up to ${pieces} pieces are looked up in ${tablebase}.`, ...warnings.map(sentence),
].filter(Boolean).join(" ");

// engineCard shows the best moves of a position. follow takes the moves of a line that is clicked, and point the best move or nothing.
export function engineCard({ follow, point, signal }) {
  const summary = h("p", { id: "score" }), list = h("ol", { class: "lines" }), note = h("p", { class: "note" }), nets = h("div");
  const deeper = button("Search deeper", () => search(efforts.length - 1)), more = button("All moves", () => { all = !all; draw(); }, { class: "quiet" });
  const toggle = checkbox("Engine", settings.engine, on => { settings.engine = on; show(view, paused); }, "engine");
  const element = h("section", { class: "card stack engine" }, h("div", { class: "row spread" }, h("h2", {}, toggle), summary), list, h("div", { class: "row" }, deeper, more), nets, note);
  let view, paused, answer, asking, all = false, net = "";

  function stop() {
    asking?.abort();
    asking = null;
  }

  function show(next, pause) {
    stop();
    paused = pause;
    if (next.game !== view?.game) offerNetworks(next.game).catch(error => { note.textContent = explain(error); });
    view = next;
    answer = null;
    draw();
    if (isOn()) search(0);
  }

  const isOn = () => settings.engine && !paused && !view.ending && view.record.pending.length === 0;

  async function offerNetworks(game) {
    net = "";
    fill(nets);
    const runs = (await get("rules", { name: game, agents: true })).agents.filter(agent => agent.engine).map(agent => agent.name);
    if (game !== view.game) return;
    fill(nets, runs.length > 0 && field("Network", select([["", "built in"], ...runs], net, path => { net = path; show(view, paused); }, { id: "net" }), { class: "field inline" }));
  }

  async function search(effort) {
    stop();
    const { signal } = asking = new AbortController(), { game, fen, moves } = view.record;
    element.ariaBusy = deeper.ariaDisabled = true;
    try {
      answer = await post("analysis", { game, fen, moves, net, seconds: efforts[effort] }, null, signal);
    } catch (error) {
      if (signal.aborted) return;
      asking = null;
      draw();
      note.textContent = explain(error);
      return;
    }
    asking = null;
    draw();
    if (effort === 0 && answer.moves.some(move => !move.result)) search(1);
  }

  function row(move) {
    const { late, moves } = view.record;
    return h("li", {}, h("strong", { class: move.result }, scoreText(move)), h("span", {}, move.line.slice(0, lineShown).map((text, i) =>
      button(numbered(late, moves.length + i, text, i === 0), () => follow([...moves, ...move.line.slice(0, i + 1)]), { class: "move", "data-key": `line ${move.move} ${i}`, tabindex: i > 0 && -1 }))));
  }

  function draw() {
    const moves = answer?.moves ?? [];
    element.ariaBusy = deeper.ariaDisabled = false;
    element.classList.toggle("on", Boolean(isOn()));
    summary.textContent = moves.length > 0 ? `For ${capital(view.scene.colors[view.turn])}: ${scoreText(moves[0])}` : isOn() ? "Searching…" : "";
    fill(list, (all ? moves : moves.slice(0, bestShown)).map(row));
    deeper.parentElement.hidden = !isOn();
    deeper.hidden = moves.length > 0 && moves.every(move => move.result);
    Object.assign(more, { hidden: moves.length <= bestShown, textContent: all ? "Best moves" : `All ${moves.length} moves` });
    if (answer || !isOn()) note.textContent = answer ? `Scores run from −1 to +1, and distances count both sides' moves. ${sourcesText(answer)}` : "";
    point(moves[0]);
  }

  signal.addEventListener("abort", stop);
  return { element, show, net: () => net, point: () => point(answer?.moves[0]) };
}
