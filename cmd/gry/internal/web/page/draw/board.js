import { button, reducedMotion, h, svg } from "../dom.js";
import { crown } from "./seats.js";

const chessmen = { man: "♟\ufe0e", king: "♛", superking: "♚" };
const arrowKeys = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function drawBoard(view, { ui, play, type, redraw, fresh, edit }) {
  const { scene, legal } = view, size = scene.rows.length;
  const squares = ui.turned ? scene.rows.flat().reverse() : scene.rows.flat();
  const placeOf = name => {
    const at = squares.findIndex(square => square.name === name);
    return [at % size, Math.floor(at / size)];
  };
  const held = squares.find(square => square.jumping && legal.length > 0)?.name ?? ui.picked;
  const choiceAt = (name, from = held) => name && legal.find(({ gesture }) => gesture.huff === name || gesture.from === from && gesture.to === name);
  const movable = name => name && legal.some(({ gesture }) => gesture.from === name);
  const stop = legal.find(({ gesture }) => !gesture.from && !gesture.huff);
  const last = view.log.at(-1)?.move.gesture ?? {}, trail = trailOf(view.log), huffed = huffedOf(view.log);
  ui.cursor ??= Math.max(0, squares.findIndex(square => movable(square.name)));

  // An unmarked square goes to the server as text: it may end a whole capture, and else gets the reason.
  function press(square, at, from = held) {
    const choice = choiceAt(square.name, from);
    ui.cursor = at;
    if (edit) return square.name && edit(square);
    if (choice) return play(choice.action);
    if (from && square.name && !square.color) return type(`${from}-${square.name}`);
    ui.picked = movable(square.name) && square.name !== held ? square.name : null;
    redraw();
  }

  // A finger's events all go to the square on which it came down, so the one under it is looked up.
  let drag;
  const dragging = {
    onpointerdown({ target, clientX, clientY, button }) {
      const cell = target.closest(".movable");
      drag = button === 0 && cell && { from: cell.dataset.square, piece: cell.querySelector(".piece"), clientX, clientY };
    },
    onpointermove({ clientX, clientY }) {
      if (drag) Object.assign(drag.piece.style, { translate: `${clientX - drag.clientX}px ${clientY - drag.clientY}px`, zIndex: 4 });
    },
    onpointerup({ clientX, clientY }) {
      const from = drag?.from, at = cells.indexOf(document.elementFromPoint(clientX, clientY)?.closest(".square"));
      letGo();
      if (from && at >= 0 && squares[at].name !== from) press(squares[at], at, from);
    },
    onpointerleave: letGo,
    onpointercancel: letGo,
  };

  function letGo() {
    if (drag) Object.assign(drag.piece.style, { translate: "", zIndex: "" });
    drag = null;
  }

  function steer(event) {
    if (event.key === "Escape") return press({}, ui.cursor);
    if (!Object.hasOwn(arrowKeys, event.key)) return;
    event.preventDefault();
    const [dx, dy] = arrowKeys[event.key], clamp = n => Math.max(0, Math.min(n, size - 1));
    cells[ui.cursor].tabIndex = -1;
    ui.cursor = clamp(Math.floor(ui.cursor / size) + dy) * size + clamp(ui.cursor % size + dx);
    cells[ui.cursor].tabIndex = 0;
    cells[ui.cursor].focus();
  }

  const active = Boolean(play ?? edit);
  const cells = squares.map((square, at) => {
    const choice = choiceAt(square.name), role = choice ? (choice.gesture.huff ? "huffable" : "target") : movable(square.name) && "movable";
    const piece = square.color && drawPiece(square, scene.chessmen);
    if (piece && fresh && square.name === last.to) slide(piece, placeOf(last.from), placeOf(last.to));
    return h(active ? "button" : "div", {
      class: ["square", square.dark ? "dark" : "light", role, square.name && square.name === held && "held", trail.includes(square.name) && "trail"],
      "data-square": square.name,
      ...active && {
        type: "button", tabindex: at === ui.cursor ? 0 : -1, "data-key": `square ${at}`, "data-first": at === ui.cursor,
        "aria-label": describe(square, role), onclick: () => press(square, at),
      },
    }, square.name && h("span", { class: "label" }, square.name), piece, !piece && huffed.includes(square.name) && h("span", { class: "lost" }, "huffed"));
  });

  const board = h("div", {
    class: ["board", size > 8 && "fine"], vars: { size }, role: active ? "group" : "img", onkeydown: active && steer, ...play && dragging,
    "aria-label": active ? "The board. Arrow keys move, and Enter picks." : view.text,
  }, cells);
  if (view.advice) drawArrows(board, [view.advice.chosen, ...view.advice.likeliest.filter(({ action, probability }) => action !== view.advice.chosen.action && probability >= 0.1)]);
  const words = [huffed.length > 0 && `Huffed: ${huffed.join(", ")}.`, legal.length > 0 ? instruction(legal, held, stop) : scene.status].filter(Boolean).join(" ");
  return h("div", { class: "board-scene" }, board,
    redraw && h("div", { class: "row spread" }, h("span", { class: legal.length > 0 ? "instruction" : "note" }, words),
      h("span", { class: "row" },
        stop && button("Stop here", () => play(stop.action), { class: "primary" }),
        button("Turn the board", () => { ui.turned = !ui.turned; ui.cursor = squares.length - 1 - ui.cursor; redraw(); }, { class: "quiet" }))));
}

function instruction(legal, held, stop) {
  if (legal.some(({ gesture }) => gesture.huff)) return "A capture was missed. Pick the piece to huff.";
  if (stop) return "Jump on, or stop.";
  const duty = legal.every(({ gesture }) => gesture.jump) ? "You must capture. " : "";
  return duty + (held ? "Pick a marked square." : "Pick a marked piece.");
}

// trailOf returns the squares of the last move, through all its jumps.
function trailOf(log) {
  const moves = log.filter(event => event.move.gesture.from), trail = [];
  for (const { seat, move: { gesture } } of moves.toReversed()) {
    if (trail.length > 0 && (seat !== moves.at(-1).seat || gesture.to !== trail.at(-1))) break;
    trail.push(gesture.to, gesture.from);
  }
  return trail;
}

// huffedOf returns the squares of the pieces that were huffed in the last move of either side.
function huffedOf(log) {
  const squares = [];
  let moves = 0, later, picked = [];
  for (const { seat, move: { gesture } } of log.toReversed()) {
    if (!gesture.from) {
      picked.push(gesture.huff, ...gesture.lost ?? []); // a pick or a stop belongs to the move before it
      continue;
    }
    if (seat !== later && ++moves > 2) break;
    squares.push(...picked, ...gesture.lost ?? []);
    [later, picked] = [seat, []];
  }
  return squares.filter(Boolean);
}

export function drawPiece({ color, rank, jumped }, asChessman) {
  const classes = ["piece", color, rank, jumped && "jumped"];
  return asChessman ? h("span", { class: [...classes, "chessman"] }, chessmen[rank]) : h("span", { class: classes }, rank !== "man" && crown());
}

function describe({ name, color, rank, jumped }, role) {
  const roles = { huffable: "can be huffed", target: "can be moved to", movable: "can move" };
  return [name ?? "not played on", color && `${color} ${rank}`, jumped && "jumped", roles[role]].filter(Boolean).join(", ");
}

function slide(piece, [fromX, fromY], [toX, toY]) {
  const pieceWidths = 100 / 0.78; // in a square, in percent
  if (reducedMotion()) return;
  piece.animate({ transform: [`translate(${(fromX - toX) * pieceWidths}%, ${(fromY - toY) * pieceWidths}%)`, "none"], zIndex: [3, 3] }, { duration: 220, easing: "ease-out" });
}

// drawArrows replaces those on a board with one for each choice. It leaves the squares alone, which may be under a click.
export function drawArrows(board, choices) {
  const names = [...board.querySelectorAll(".square")].map(square => square.dataset.square), size = Math.sqrt(names.length);
  const placeOf = name => [names.indexOf(name) % size, Math.floor(names.indexOf(name) / size)];
  board.querySelector(".arrows")?.remove();
  board.append(svg("svg", { class: "arrows", viewBox: `0 0 ${size} ${size}`, "aria-hidden": "true" }, choices.filter(({ gesture }) => gesture.from).map(({ gesture, probability = 1 }) => {
    const [x, y] = placeOf(gesture.from), [toX, toY] = placeOf(gesture.to), length = Math.hypot(toX - x, toY - y);
    return svg("path", {
      d: `M.2-.07H${length - 0.32}v-.14L${length} 0l-.32 .21v-.14H.2z`, opacity: 0.35 + 0.55 * probability,
      transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${Math.atan2(toY - y, toX - x) * 180 / Math.PI})`,
    });
  })));
}
