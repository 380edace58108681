import { explain, get, newest, withQuery } from "../api.js";
import { button, field, fill, grouped, h, problemLine } from "../dom.js";
import { drawScene } from "../draw/scene.js";
import { fullName } from "../draw/seats.js";
import { movesCard, movesOf } from "./moves.js";
import { analysisAt, endingText, eventText, heading, occasion, pairing, seatList } from "./panels.js";
import { savePDN } from "./record.js";
import { paceField, pause } from "./settings.js";
import { analyse } from "./study.js";

export async function replay({ root, query, signal, remember }) {
  const path = query.get("path"), ui = {};
  let view = await get("episode", { path, episode: query.get("episode"), step: query.get("step") });
  // The wanted place runs ahead of the view while keys are pressed.
  let episode = view.episode, step = view.steps, playing = false, timer;

  const title = h("div"), problem = problemLine(), status = h("p", { id: "status", class: "status", "aria-live": "polite" });
  const stage = h("div", { class: "stage" }), side = h("section", { class: "card stack" }), count = h("span"), place = h("output", { id: "place" });
  const number = h("input", { id: "episode", type: "number", min: 0, onchange: () => go(Math.trunc(Number(number.value)), 0) });
  const slider = h("input", { id: "step", type: "range", min: 0, "aria-label": "Step", oninput: () => go(episode, Number(slider.value)) });
  const toggle = button("Play", () => setPlaying(!playing), { class: "primary" });
  const fail = error => { problem.textContent = explain(error); };
  const study = review => analyse(view.record, movesOf(view), review);
  const movesShown = movesCard(count => go(view.episode, view.record.steps[count - 1]), to => go(view.episode, to),
    button("Analyse", () => study()), button("Review", () => study(true)), button("Save as PDN", () => savePDN(view.record).catch(fail)));

  const look = newest(() => get("episode", { path, episode, step }), answer => {
    const fresh = answer.episode === view.episode && answer.steps === view.steps + 1;
    view = answer;
    step = view.steps;
    problem.textContent = "";
    draw(fresh);
    if (playing) setPlaying(step < view.length);
  }, error => {
    fail(error);
    setPlaying(false);
  });

  function go(toEpisode, toStep) {
    number.value = episode = Math.max(0, Math.min(toEpisode || 0, view.episodes - 1));
    step = Math.max(0, Math.min(toStep, view.length));
    look();
  }

  function setPlaying(on) {
    clearTimeout(timer);
    if (on && !playing) go(episode, step === view.length ? 0 : step + 1);
    else if (on && !signal.aborted) timer = setTimeout(() => go(episode, step + 1), pause());
    playing = on;
    toggle.textContent = on ? "Pause" : "Play";
  }

  const moves = {
    Home: () => go(episode, 0), ArrowLeft: () => go(episode, step - 1), ArrowRight: () => go(episode, step + 1), End: () => go(episode, Infinity),
    "[": () => go(episode - 1, 0), "]": () => go(episode + 1, 0),
  };

  function draw(fresh) {
    const last = view.log.at(-1);
    remember({ path, episode: view.episode, step: view.steps });
    number.max = view.episodes - 1;
    number.style.setProperty("--digits", number.max.length);
    if (document.activeElement !== number) number.value = view.episode;
    slider.max = view.length;
    slider.value = view.steps;
    count.textContent = `(${grouped(view.episodes)} in all)`;
    place.textContent = `Step ${view.steps} of ${view.length}`;
    status.className = `status ${view.ending ? "over" : ""}`;
    status.textContent = endingText(view) || (last ? `${fullName(view, last.seat)}: ${eventText(last)}${last.step <= view.opening ? " (forced opening)" : ""}` : "The start.");
    const named = view.record && occasion(view.record), players = view.tags.length > 0 && named && pairing(view.record);
    fill(title, heading(view, players, [h("a", { href: withQuery("#/dataset", { path, episode: view.episode }), title: "The list of its games" }, path), view.unknown, ...named || []]));
    fill(stage, drawScene(view, { ui, redraw: () => draw(false), fresh }));
    fill(side, seatList(view), analysisAt(view, last),
      view.tags.length > 0 && h("dl", { class: "tags" }, view.tags.map(([key, value]) => [h("dt", {}, key), h("dd", {}, value)])));
    movesShown.show(view);
    Object.assign(root.dataset, { episode: view.episode, steps: view.steps });
  }

  addEventListener("keydown", event => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select") || !Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    moves[event.key]();
  }, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  fill(root, title, h("div", { class: "split" },
    h("div", { class: "stack" },
      h("div", { class: "row stepper" },
        button("Start", moves.Home), button("Back", moves.ArrowLeft), button("Next", moves.ArrowRight), button("End", moves.End), toggle,
        h("div", { class: "row" }, slider, place)),
      status, stage),
    h("div", { class: "stack" },
      h("section", { class: "card stack" },
        h("div", { class: "row" }, field("Episode", number, { class: "field inline" }), count,
          button("‹", moves["["], { "aria-label": "Previous episode" }), button("›", moves["]"], { "aria-label": "Next episode" })),
        h("div", { class: "row" }, paceField(), h("span", { class: "note" }, "Keys: ← → Home End, and [ ] for episodes")),
        problem),
      movesShown.element, side)));
  draw(false);
}
