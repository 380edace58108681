import { button, h } from "../dom.js";
import { drawBoard } from "./board.js";
import { drawCards } from "./cards.js";
import { drawCourt } from "./court.js";
import { drawMap } from "./map.js";

const drawers = { board: drawBoard, cards: drawCards, court: drawCourt, map: drawMap };

// drawScene draws a view. Without a host it is a still picture. The host has:
//   ui      what the scene remembers between drawings; ui.picked is cleared at each step
//           and ui.hint is a new hint's gesture, which the scene takes up once
//   play    takes a legal action, and type a move in words
//   redraw  draws the same view again
//   edit    takes a board's square, in place of play and type
//   fresh   says that the last step has just happened, and is to be animated
export function drawScene(view, host = { ui: {} }) {
  return (drawers[view.scene?.kind] ?? drawText)(view, host);
}

const drawText = (view, { play }) => h("div", { class: "card stack" }, h("pre", {}, view.text),
  h("div", { class: "row" }, view.legal.map(choice => button(choice.name, () => play(choice.action)))));
