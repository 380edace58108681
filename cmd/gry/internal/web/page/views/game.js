import { explain, get, post, withQuery } from "../api.js";
import { button, checkbox, fill, h, problemLine, sentence } from "../dom.js";
import { drawScene } from "../draw/scene.js";
import { fullName } from "../draw/seats.js";
import { eventText, heading, lastAnalysis, logPanel, seatList, analysisPanel } from "./panels.js";
import { openSession } from "./session.js";
import { paceField, pause, settings } from "./settings.js";

export async function game({ root, query, signal }) {
  const session = await openSession(query.get("id"), signal, draw), name = query.get("game") ?? session.view.game;
  // ui holds what a scene remembers between drawings, such as the piece in hand.
  const ui = {}, watching = session.view.viewer < 0;
  let focusedKey;

  const status = h("p", { id: "status", class: "status" }), told = h("p", { class: "unseen", "aria-live": "polite" }), problem = problemLine();
  const stage = h("div", { class: "stage", tabindex: -1 }), seats = h("div"), analysis = h("div"), log = h("div");
  // These stay in place, or an agent's step could take one from under a click.
  const actions = {
    again: button("Play again", again, { class: "primary" }), hint: button("Hint", session.hint), undo: button("Undo", session.undo),
    pause: button("Pause", () => session.setPaused(!session.paused)), step: button("One step", session.step),
  };
  const typed = h("input", { id: "move", type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 200, "aria-label": "Type a move" });

  async function again() {
    try {
      const { id } = await post("tables", { game: name, seats: session.view.seats });
      location.hash = withQuery("#/game", { id, game: name });
    } catch (error) {
      problem.textContent = explain(error);
    }
  }

  async function submit(event) {
    event.preventDefault();
    if (session.busy) return;
    const word = typed.value.trim().toLowerCase();
    await (word === "hint" ? session.hint() : word === "undo" ? session.undo() : session.move({ text: typed.value }));
    if (session.view.slip) typed.select();
    else typed.value = "";
  }

  // The focus comes back to the control that had it at the last turn, if it can.
  function drawStage(fresh) {
    const hadFocus = stage.contains(document.activeElement);
    if (hadFocus) focusedKey = document.activeElement.dataset.key ?? focusedKey;
    fill(stage, drawScene(session.view, {
      ui, fresh, play: action => session.move({ action }), type: text => session.move({ text }), redraw: () => drawStage(false),
    }));
    if (hadFocus && (!stage.contains(document.activeElement) || document.activeElement === stage)) {
      const slider = stage.querySelector(`input[data-key="${CSS.escape(focusedKey)}"]`);
      (slider ?? stage.querySelector("[data-first]") ?? stage).focus({ preventScroll: true });
    }
  }

  // moved is null as a request starts.
  function draw(moved) {
    root.ariaBusy = session.busy;
    if (moved === null) return;
    const { view, paused } = session, mine = view.legal.length > 0, playing = !view.ending;
    if (moved) ui.picked = null;
    ui.hint = view.advice?.chosen.gesture;
    status.textContent = statusText(view, paused);
    status.className = `status ${view.ending ? "over" : mine ? "mine" : ""}`;
    problem.textContent = session.problem;
    if (moved && view.log.length > 0) told.textContent = `${fullName(view, view.log.at(-1).seat)}: ${eventText(view.log.at(-1))}. ${status.textContent}`;
    drawStage(moved && pause() > 0);
    typed.placeholder = mine ? `Or type: ${view.legal[0].name.replace(/^throw at .* m\/s/, "55 6.5")}` : "";
    fill(seats, seatList(view));
    Object.assign(actions.again, { hidden: !view.ending });
    Object.assign(actions.hint, { hidden: watching || !playing, ariaDisabled: String(!mine) });
    Object.assign(actions.pause, { hidden: !playing || !(watching || paused && !mine), textContent: paused ? "Go on" : "Pause" });
    Object.assign(actions.step, { hidden: !watching || !playing });
    Object.assign(actions.undo, { hidden: watching || Boolean(view.hides), ariaDisabled: String(!view.can_undo) });
    fill(analysis, view.advice && analysisPanel(view, `Hint from ${view.advice.agent}: ${view.advice.chosen.name}`, view.advice), settings.analysis && analysisOrNote(view));
    fill(log, logPanel(view));
    Object.assign(root.dataset, { steps: view.steps, turn: view.ending ? "over" : mine ? "mine" : "theirs" });
  }

  const { view } = session, opponent = view.seats.find(name => name !== "human");
  fill(root, heading(view), view.warnings?.map(text => h("p", { class: "note" }, sentence(text))), h("div", { class: "split" },
    h("div", { class: "stack" }, h("div", { class: "row status-row" }, status, Object.values(actions)), told, stage, problem),
    h("div", { class: "stack" },
      h("section", { class: "card stack" }, seats,
        !watching && h("form", { class: "row typing", onsubmit: submit }, typed, h("button", {}, "Move")),
        h("div", { class: "row spread" }, paceField(), h("a", { href: withQuery("#/", { game: name, agent: opponent }) }, "New game")),
        !watching && checkbox("Play forced moves for me", settings.onlyMoves, on => { settings.onlyMoves = on; session.schedule(); }),
        checkbox("Show the agent's analysis", settings.analysis, on => { settings.analysis = on; session.refresh(); }, "analysis"),
        analysis),
      log, rulesFold(view.variant ?? name))));
  draw(false);
  (stage.querySelector("[data-first]") ?? stage).focus({ preventScroll: true });
}

function statusText(view, paused) {
  if (view.ending) return `${view.ending} The seed was ${view.seed}.`;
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
