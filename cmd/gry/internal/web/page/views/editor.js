import { explain } from "../api.js";
import { button, capital, field, fill, h, problemLine, select } from "../dom.js";
import { drawBoard, drawPiece } from "../draw/board.js";

const colors = ["white", "black"], prefixes = { man: "", king: "K", superking: "S" };

// editor sets up a position, beginning with that of a view. use takes its FEN, and may refuse it.
export function editor(view, { turned, use, cancel }) {
  const scene = { ...structuredClone(view.scene), status: "Click a square to put the piece there, or to take it off." }, squares = scene.rows.flat();
  const kinds = colors.flatMap(color => ["man", "king", ...view.superkings ? ["superking"] : []].map(rank => ({ color, rank })));
  const stage = h("div", { class: "stage" }), palette = h("div", { class: "palette", role: "group", "aria-label": "The piece to put" }), problem = problemLine(), ui = { turned };
  let held = kinds[0], mover = view.fen.startsWith("W") ? "white" : "black";

  const put = (square, { color, rank }) => Object.assign(square, { color, rank, jumping: false, jumped: false });

  function edit(square) {
    put(square, square.color === held.color && square.rank === held.rank ? {} : held);
    draw();
  }

  function draw() {
    problem.textContent = "";
    fill(stage, drawBoard({ scene, legal: [], log: [] }, { ui, edit, redraw: draw }));
    fill(palette, [...kinds, {}].map(kind => {
      const name = kind.color ? `${kind.color} ${kind.rank}` : "empty";
      return h("button", {
        type: "button", title: capital(name), "aria-label": name, "data-key": name, "aria-pressed": String(kind.color === held.color && kind.rank === held.rank),
        onclick: () => { held = kind; draw(); },
      }, kind.color ? drawPiece(kind, scene.chessmen) : "✕");
    }));
  }

  function fen() {
    const letter = color => color[0].toUpperCase();
    const list = color => letter(color) + squares.filter(square => square.color === color).map(({ rank, name }) => prefixes[rank] + name).join(",");
    return [letter(mover), ...colors.map(list)].join(":");
  }

  for (const square of squares) put(square, square);
  draw();
  return h("div", { class: "split editor" }, stage, h("section", { class: "card stack" }, h("h2", {}, "Set up a position"), palette,
    h("div", { class: "row" },
      field("To move", select(colors.map(color => [color, capital(color)]), mover, color => { mover = color; }, { id: "mover" }), { class: "field inline" }),
      button("Empty the board", () => { squares.forEach(square => put(square, {})); draw(); })),
    h("div", { class: "row" }, button("Done", () => use(fen()).catch(error => { problem.textContent = explain(error); }), { class: "primary" }), button("Cancel", cancel)),
    problem));
}
