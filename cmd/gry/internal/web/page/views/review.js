import { explain, post } from "../api.js";
import { button, capital, fill, grouped, h, svg } from "../dom.js";
import { scoreText, sourcesText } from "./engine.js";
import { numbered } from "./moves.js";
import { shared } from "./study.js";

const width = 600, height = 130;

// reviewCard shows the score by move of one line, and its bad moves. follow takes the moves that lead to a position.
export function reviewCard({ follow, changed, signal }) {
  const element = h("section", { id: "review", class: "card stack", hidden: true });
  let asking, record, review, cursor;

  function clear() {
    asking?.abort();
    review = null;
    element.hidden = true;
  }

  async function start(line, net) {
    clear();
    const { signal } = asking = new AbortController(), { game, fen, moves } = record = line;
    element.hidden = false;
    fill(element, h("h2", {}, "Review"), h("progress", { "aria-label": "The engine is going through the game" }));
    try {
      review = await post("review", { game, fen, moves, net }, null, signal);
    } catch (error) {
      if (!signal.aborted) fill(element, h("h2", {}, "Review"), h("p", { class: "problem", role: "alert" }, explain(error)));
      return;
    }
    draw();
    changed();
  }

  const before = index => record.moves.slice(0, index);
  const x = ply => width * ply / review.moves.length, y = value => (1 - value) * (height - 8) / 2 + 4;

  function graph() {
    const forWhite = ({ side }, { value }) => side === "white" ? value : -value, [first] = review.moves;
    const values = [forWhite(first, first.best), ...review.moves.map(move => forWhite(move, move.played))];
    const points = values.map((value, ply) => `${x(ply)},${y(value)}`).join(" ");
    const pick = ({ clientX, currentTarget }) => {
      const box = currentTarget.getBoundingClientRect();
      follow(before(Math.round((clientX - box.x) / box.width * review.moves.length)));
    };
    cursor = svg("line", { class: "cursor", y2: height });
    const numbers = (review.moves.length < 10 ? [0, 1] : [0, 0.5, 1]).map(share => Math.floor((Math.round(share * (review.moves.length - 1)) + Number(record.late)) / 2) + 1);
    return h("figure", { class: "scores" },
      h("div", { class: "plot", onclick: pick },
        svg("svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", role: "img", "aria-label": "White's score after each move" },
          svg("polygon", { points: `0,${height} ${points} ${width},${height}` }), svg("line", { x2: width, y1: y(0), y2: y(0) }), svg("polyline", { points }), cursor),
        h("span", { class: "top" }, "+1: White wins"), h("span", { class: "bottom" }, "−1: Black wins"),
        review.moves.map((move, i) => move.mark && h("i", {
          class: i === review.turning_point && "turn", title: name(i), vars: { x: x(i + 1) / width, y: y(values[i + 1]) / height },
        }))),
      h("figcaption", { class: "row spread note" }, numbers.map((number, i) => h("span", {}, i === 0 ? `move ${number}` : number))));
  }

  const name = index => numbered(record.late, index, record.moves[index] + review.moves[index].mark);

  function verdict(index) {
    const { side, played, best } = review.moves[index];
    return [button(name(index), () => follow(before(index + 1)), { class: "move marked" }), ` leaves ${capital(side)} with ${scoreText(played)}. Better was `,
      button(best.move, () => follow([...before(index), ...best.line], index + 1), { class: "move better", "data-key": `better ${index}` }), `, with ${scoreText(best)}.`];
  }

  function draw() {
    const at = review.turning_point, others = [...review.moves.keys()].filter(i => review.moves[i].mark && i !== at);
    fill(element, h("h2", {}, "Review"), review.moves.length > 0 && graph(),
      h("p", { id: "turning-point" }, at === undefined ? "No one move turned the game." : [h("strong", {}, "The game turned here: "), verdict(at)]),
      others.length > 0 && h("details", {}, h("summary", {}, `Other doubtful moves: ${others.length}`), h("ul", { class: "verdicts" }, others.map(i => h("li", {}, verdict(i))))),
      h("p", { class: "note" }, `?!, ? and ?? give away 0.1, 0.2 and 0.3 of the score, by searches of ${grouped(review.nodes)} nodes. ${sourcesText(review)}`));
  }

  // marksOf returns the marks of a line's moves, and moves the graph's cursor to a ply of it.
  function marksOf(moves, ply) {
    if (!review?.moves.length) return [];
    const common = shared(moves, record.moves), at = x(Math.min(ply, common));
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, at);
    return review.moves.slice(0, common).map(move => move.mark);
  }

  signal.addEventListener("abort", clear);
  return { element, start, clear, marksOf };
}
