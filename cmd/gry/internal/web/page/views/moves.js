import { button, fill, h } from "../dom.js";
import { token } from "../draw/seats.js";
import { eventText } from "./panels.js";

// numbered writes the move at an index as PDN does, such as "3. 11-15" or "3... 22-18".
export function numbered(late, index, move, leading = true) {
  const ply = index + Number(late), number = Math.floor(ply / 2) + 1;
  return ply % 2 === 0 ? `${number}. ${move}` : leading ? `${number}... ${move}` : move;
}

// scoreSheet lists the whole moves of draughts in numbered pairs. pick gets the count of moves up to the one that is clicked.
export function scoreSheet(pick) {
  const element = h("ol", { class: "sheet", "aria-label": "Moves" });

  function show({ moves, late, remarks }, played, marks = []) {
    const cell = index => index < 0 ? h("span", { class: "note" }, "…") : index < moves.length && h("span", {},
      button(moves[index] + (marks[index] ?? ""), () => pick(index + 1), {
        class: ["move", marks[index] && "marked"], "data-key": `move ${index + 1}`, "aria-current": index + 1 === played && "step",
        tabindex: index + 1 === Math.max(played, 1) ? 0 : -1,
      }),
      remarks?.[index] && h("small", { class: "note" }, remarks[index]));
    fill(element, Array.from({ length: moves.length && Math.ceil((moves.length + Number(late)) / 2) }, (_, row) =>
      h("li", {}, h("span", { class: "step" }, `${row + 1}.`), cell(2 * row - Number(late)), cell(2 * row + 1 - Number(late)))));
    const row = element.querySelector("[aria-current]")?.closest("li") ?? element.firstChild;
    if (row) element.scrollTop = Math.min(row.offsetTop, Math.max(element.scrollTop, row.offsetTop + row.offsetHeight - element.clientHeight));
  }

  return { element, show };
}

// movesOf counts the whole moves that a view's steps have made.
export const movesOf = view => view.record.steps.filter(end => end <= view.steps).length;

// movesCard shows a game's record or, if it has none, its latest steps. A click gives
// pickMove a count of moves, or pickStep one of steps. Tools go under a record.
export function movesCard(pickMove, pickStep, ...tools) {
  const sheet = scoreSheet(pickMove), title = h("h2"), toolbar = h("div", { class: "row" }, tools);
  const log = h("ol", { class: "log", tabindex: 0, "aria-label": "Moves" });
  const element = h("section", { class: "card stack" }, title, sheet.element, log, toolbar);

  function show(view) {
    element.hidden = !view.record && view.log.length === 0;
    toolbar.hidden = !view.record;
    title.textContent = view.record ? "Moves" : "Moves, latest first";
    sheet.show({ ...view.record, moves: view.record?.written ?? view.record?.moves ?? [] }, view.record && movesOf(view));
    fill(log, !view.record && view.log.toReversed().map(event => h("li", {}, h("span", { class: "step" }, event.step), token(event.seat, view),
      pickStep ? button(eventText(event), () => pickStep(event.step), { class: "move", "data-key": `step ${event.step}` }) : h("span", {}, eventText(event)))));
  }

  return { element, show };
}
