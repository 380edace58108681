import { explain, get, post, withQuery } from "../api.js";
import { button, checkbox, fill, h, problemLine, sentence } from "../dom.js";
import { fullName } from "../draw/seats.js";
import { movesCard } from "./moves.js";
import { analysisPanel, endingText, eventText, heading, lastAnalysis, seatList } from "./panels.js";
import { savePDN } from "./record.js";
import { openSession } from "./session.js";
import { paceField, pause, settings } from "./settings.js";
import { moveBox, playableStage } from "./stage.js";
import { analyse } from "./study.js";

export async function game({ root, query, signal }) {
  const session = await openSession(query.get("id"), signal, draw), name = query.get("game") ?? session.view.game;
  const watching = session.view.viewer < 0, stage = playableStage(session.move), typed = moveBox(submit);
  // In the basketball games, the others may throw many times between two turns.
  const longWaits = ["court", "map"].includes(session.view.scene?.kind);

  const status = h("p", { id: "status", class: "status" }), told = h("p", { class: "unseen", "aria-live": "polite" }), problem = problemLine();
  const seats = h("div"), analysis = h("div");
  const fail = error => { problem.textContent = explain(error); };
  const record = () => ({ ...session.view.record, tags: [["Date", new Date().toLocaleDateString("sv").replaceAll("-", ".")]] });
  // These stay in place, or an agent's step could take one from under a click.
  const actions = {
    again: button("Play again", () => again().catch(fail), { class: "primary" }), review: button("Review", () => analyse(record(), null, true)),
    hint: button("Hint", session.hint), skip: button("Skip", session.skip), undo: button("Undo", session.undo),
    pause: button("Pause", () => session.setPaused(!session.paused)), step: button("One step", session.step),
  };
  const moves = movesCard(ply => analyse(record(), ply), null, button("Analyse", () => analyse(record())), button("Save as PDN", () => savePDN(record()).catch(fail)));

  async function again() {
    const { id } = await post("tables", { game: name, seats: session.view.seats });
    location.hash = withQuery("#/game", { id, game: name });
  }

  async function submit(text) {
    if (session.busy) return false;
    const word = text.trim().toLowerCase();
    await (word === "hint" ? session.hint() : word === "undo" ? session.undo() : session.move({ text }));
    return !session.problem;
  }

  function drawActions({ view, paused }) {
    const mine = view.legal.length > 0, playing = !view.ending, onlooker = watching || Boolean(view.out);
    const skips = playing && !mine && (onlooker || longWaits);
    Object.assign(actions.again, { hidden: playing });
    Object.assign(actions.review, { hidden: playing || !view.record });
    Object.assign(actions.hint, { hidden: skips || !playing, ariaDisabled: String(!mine) });
    Object.assign(actions.skip, { hidden: !skips, textContent: onlooker ? "Skip to the end" : "Skip", title: onlooker ? "" : "Skip to your turn" });
    Object.assign(actions.pause, { hidden: !playing || !(watching || paused && !mine), textContent: paused ? "Go on" : "Pause" });
    Object.assign(actions.step, { hidden: !watching || !playing });
    Object.assign(actions.undo, { hidden: watching || Boolean(view.hides), ariaDisabled: String(!view.can_undo) });
  }

  // moved is null as a request starts.
  function draw(moved) {
    root.ariaBusy = session.busy;
    if (moved === null) return;
    const { view, paused } = session, mine = view.legal.length > 0;
    if (moved) stage.ui.picked = null;
    stage.ui.hint = view.advice?.chosen.gesture;
    status.textContent = statusText(view, paused);
    status.className = `status ${view.ending ? "over" : mine ? "mine" : view.out ? "out" : ""}`;
    problem.textContent = session.problem;
    if (moved && view.log.length > 0) told.textContent = `${fullName(view, view.log.at(-1).seat)}: ${eventText(view.log.at(-1))}. ${status.textContent}`;
    stage.draw(view, moved && pause() > 0);
    typed.suggest(view.legal);
    fill(seats, seatList(view));
    drawActions(session);
    fill(analysis, view.advice && analysisPanel(view, `Hint from ${view.advice.agent}: ${view.advice.chosen.name}`, view.advice), settings.analysis && analysisOrNote(view));
    moves.show(view);
    Object.assign(root.dataset, { steps: view.steps, turn: view.ending ? "over" : mine ? "mine" : "theirs" });
  }

  const { view } = session;
  fill(root, heading(view), view.warnings?.map(text => h("p", { class: "note" }, sentence(text))), h("div", { class: "split" },
    h("div", { class: "stack" }, h("div", { class: "row status-row" }, status, Object.values(actions)), told, stage.element, problem),
    h("div", { class: "stack" },
      h("section", { class: "card stack" }, seats, !watching && typed.element,
        h("div", { class: "row spread" }, paceField(), h("a", { id: "new-game", href: withQuery("#/", { game: name, seat: view.seats }) }, "New game")),
        !watching && checkbox("Play forced moves for me", settings.onlyMoves, on => { settings.onlyMoves = on; session.schedule(); }),
        checkbox("Show the agent's analysis", settings.analysis, on => { settings.analysis = on; session.refresh(); }, "analysis"),
        analysis),
      moves.element, rulesFold(view.variant ?? name))));
  draw(false);
  stage.focus();
}

function statusText(view, paused) {
  if (view.ending) return `${endingText(view)} The seed was ${view.seed}.`;
  if (view.out) return view.out;
  if (view.legal.length === 0) return `${fullName(view, view.turn)} is to play${paused ? ". The game is paused." : "…"}`;
  const people = view.seats.filter(name => name === "human").length;
  return people > 1 ? `Seat ${view.turn}, your turn.` : "Your turn.";
}

const analysisOrNote = view => lastAnalysis(view) ?? h("p", { class: "note" }, view.secretive
  ? "An agent's analysis would show its cards, so it waits for the end. A hint shows its analysis of yours."
  : "No agent has made a move that you can see yet.");

function rulesFold(name) {
  const sentences = h("ul", { class: "sentences" });
  async function load() {
    const rules = await get("rules", { name }).catch(error => ({ problem: explain(error) }));
    fill(sentences, (rules.sentences ?? [rules.problem]).map(text => h("li", {}, text)));
  }
  return h("details", { class: "card", ontoggle: load }, h("summary", {}, "The rules"), sentences);
}
