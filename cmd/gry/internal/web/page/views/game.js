import { explain, get, post, withQuery } from "../api.js";
import { button, checkbox, fill, h, problemLine, sentence } from "../dom.js";
import { drawScene } from "../draw/scene.js";
import { fullName } from "../draw/seats.js";
import { eventText, heading, lastThought, logPanel, seatList, thoughtPanel } from "./panels.js";
import { paceField, pause, settings } from "./settings.js";

export async function game({ root, query, signal }) {
  const path = `tables/${encodeURIComponent(query.get("id"))}`, thoughts = () => ({ thoughts: settings.thoughts });
  let view = await get(path, thoughts()), busy = false, paused = false, timer, queue = Promise.resolve();
  // ui holds what a scene remembers between drawings, such as the piece in hand.
  const ui = {}, name = query.get("game") ?? view.game;

  const status = h("p", { id: "status", class: "status" }), told = h("p", { class: "unseen", "aria-live": "polite" }), problem = problemLine();
  const stage = h("div", { class: "stage" }), seats = h("div"), actions = h("div", { class: "row" }), mind = h("div"), log = h("div");
  const typed = h("input", { id: "move", type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 200, "aria-label": "Type a move" });

  // Requests go in order, so that no older view replaces a newer one.
  // If an agent or a forced move fails, the game pauses rather than try for ever.
  function request(ask, automatic) {
    clearTimeout(timer);
    busy = root.ariaBusy = true;
    const mine = queue = queue.then(ask).then(answer => {
      const moved = answer.steps !== view.steps;
      view = answer;
      problem.textContent = answer.slip ? sentence(answer.slip) : "";
      if (moved) ui.picked = null;
      draw(moved);
    }).catch(error => {
      problem.textContent = explain(error);
      paused ||= Boolean(automatic);
      draw(false);
    }).then(() => {
      if (mine !== queue) return;
      busy = root.ariaBusy = false;
      schedule();
    });
    return mine;
  }

  const send = (deed, order, automatic) => request(() => post(`${path}/${deed}`, { steps: view.steps, ...order }, thoughts()), automatic);

  function move(order) {
    paused = false;
    return send("play", order);
  }

  const play = action => busy || move({ action });
  const agentsTurn = () => !view.ending && view.legal.length === 0;

  function schedule() {
    clearTimeout(timer);
    if (signal.aborted || paused) return;
    if (agentsTurn()) timer = setTimeout(send, pause(), "advance", {}, true);
    else if (settings.onlyMoves && view.legal.length === 1) timer = setTimeout(send, pause(), "play", { action: view.legal[0].action }, true);
  }

  function setPaused(value) {
    paused = value;
    draw(false);
    if (!busy) schedule();
  }

  async function undo() {
    paused = false;
    await request(() => view.can_undo ? post(`${path}/undo`, {}, thoughts()) : view);
    clearTimeout(timer); // or an only move would be played again at once
  }

  async function again() {
    try {
      const { id } = await post("tables", { game: name, seats: view.seats });
      location.hash = withQuery("#/game", { id, game: name });
    } catch (error) {
      problem.textContent = explain(error);
    }
  }

  async function submit(event) {
    event.preventDefault();
    if (busy) return;
    await move({ text: typed.value });
    if (view.slip) typed.select();
    else typed.value = "";
  }

  function draw(moved) {
    const watching = view.viewer < 0, mine = view.legal.length > 0;
    status.textContent = statusText(view, paused);
    status.className = `status ${view.ending ? "over" : mine ? "mine" : ""}`;
    if (moved && view.log.length > 0) told.textContent = `${fullName(view, view.log.at(-1).seat)}: ${eventText(view.log.at(-1))}. ${status.textContent}`;
    const hadFocus = stage.contains(document.activeElement);
    fill(stage, drawScene(view, { ui, play, redraw: () => draw(false), fresh: moved && pause() > 0 }));
    if (hadFocus && (!stage.contains(document.activeElement) || document.activeElement === stage)) {
      (stage.querySelector("[data-first]") ?? stage).focus({ preventScroll: true });
    }
    typed.placeholder = mine ? `Or type: ${view.legal[0].name.replace(/^throw at .* m\/s/, "55 6.5")}` : "";
    fill(seats, seatList(view));
    fill(actions,
      view.ending ? button("Play again", again, { class: "primary" }) : [
        !watching && button("Hint", () => mine && !busy && send("advise"), { "aria-disabled": String(!mine) }),
        (watching || paused && !mine) && button(paused ? "Go on" : "Pause", () => setPaused(!paused), { "data-key": "pause" }),
        watching && button("One step", () => { paused = true; if (!busy) send("advance"); }),
      ],
      view.can_undo && button("Undo", undo),
      h("a", { href: withQuery("#/", { game: name }) }, "New game"),
      h("a", { href: withQuery("#/rules", { name: view.variant ?? name }) }, "Rules"));
    fill(mind,
      view.advice && thoughtPanel(view, `${view.advice.agent} would play ${view.advice.chosen.name}`, view.advice),
      settings.thoughts && (lastThought(view) ?? h("p", { class: "note" }, view.secretive
        ? "An agent's thoughts would show its cards, so they wait for the end. A hint shows what it thinks of yours."
        : "No agent has made a move that you can see yet.")));
    fill(log, logPanel(view));
    Object.assign(root.dataset, { steps: view.steps, turn: view.ending ? "over" : mine ? "mine" : "theirs" });
  }

  stage.tabIndex = -1;
  signal.addEventListener("abort", () => clearTimeout(timer));
  fill(root, heading(view), view.warnings?.map(text => h("p", { class: "note" }, sentence(text))), h("div", { class: "split" },
    h("div", { class: "stack" }, status, told, stage),
    h("div", { class: "stack" },
      h("section", { class: "card stack" }, seats,
        view.viewer >= 0 && h("form", { class: "row typing", onsubmit: submit }, typed, h("button", {}, "Play")),
        problem, actions),
      h("section", { class: "card stack" },
        h("div", { class: "row" }, paceField(), view.viewer >= 0 && checkbox("Play forced moves for me", settings.onlyMoves, on => { settings.onlyMoves = on; if (!busy) schedule(); })),
        checkbox("Show what the agent thinks", settings.thoughts, on => { settings.thoughts = on; request(() => get(path, thoughts())); }),
        mind),
      log)));
  draw(false);
  stage.querySelector("[data-first]")?.focus({ preventScroll: true });
  schedule();
}

function statusText(view, paused) {
  if (view.ending) return `${view.ending} The seed was ${view.seed}.`;
  if (view.legal.length === 0) return `${fullName(view, view.turn)} is to play${paused ? ". The game is paused." : "…"}`;
  const people = view.seats.filter(name => name === "human").length;
  return people > 1 ? `Seat ${view.turn}, your turn.` : "Your turn.";
}
