import { explain, newest, post } from "../api.js";
import { button, capital, fill, h, problemLine, sentence } from "../dom.js";
import { drawArrows } from "../draw/board.js";
import { editor } from "./editor.js";
import { engineCard } from "./engine.js";
import { numbered, scoreSheet } from "./moves.js";
import { endingText, heading, occasion, pairing } from "./panels.js";
import { pasteCard } from "./paste.js";
import { picker } from "./picker.js";
import { savePDN } from "./record.js";
import { reviewCard } from "./review.js";
import { moveBox, playableStage } from "./stage.js";
import { dropLine, follow, goTo, lineOf, newStudy, openStudy, playedOf, queryOf, recordOf, shared } from "./study.js";

export async function analysis({ root, query, signal, remember }) {
  // changes counts those of the study, so that an answer from before one is dropped.
  let study = openStudy(query), view, changes = 0, loads = 0;

  const title = h("div"), status = h("p", { id: "status", class: "status", "aria-live": "polite" }), problem = problemLine(), fen = h("code", { id: "fen" });
  const stage = playableStage(move, () => engine.point()), typed = moveBox(text => move({ text })), sheet = scoreSheet(ply => go(ply)), others = h("div", { class: "stack" });
  const engine = engineCard({ follow: show, point, signal }), review = reviewCard({ follow: show, changed: drawMoves, signal });
  const fail = error => { problem.textContent = explain(error); };
  const place = ({ game, fen, moves }, more) => post("position", { game, fen, moves, ...more });
  const here = () => place({ ...study, moves: playedOf(study) });
  const ask = newest(async change => [change, await here()], ([change, answer]) => change === changes && draw(answer), fail);
  const look = () => ask(++changes);

  function go(ply, line) {
    goTo(study, ply, line);
    return look();
  }

  function show(moves, ply = moves.length) {
    follow(study, moves);
    go(ply);
  }

  async function move({ action, text }) {
    const change = changes, { pending } = view.record;
    const answer = await place(view.record, { actions: action === undefined ? pending : [...pending, action], text }).catch(fail);
    if (!answer || change !== changes) return false;
    if (answer.move_error) {
      problem.textContent = sentence(answer.move_error);
      return false;
    }
    follow(study, answer.record.moves);
    draw(answer);
    return true;
  }

  // load replaces the study if its moves are legal. The browser's Back returns to the one before.
  async function load(record) {
    const mine = ++loads, answer = await place(record);
    if (signal.aborted || mine !== loads) return;
    history.pushState(null, "", location.hash);
    study = newStudy({ ...record, fen: answer.record.fen, moves: answer.record.moves });
    names.set(study.game);
    fill(rulesProblem);
    closeEditor();
    restart(answer);
  }

  function restart(answer) {
    review.clear();
    stage.ui.cursor = null;
    if (answer.game !== view?.game) stage.ui.turned = study.black === "human" && study.white !== "human" || !study.white && !study.fen && answer.scene.colors[0] === "black";
    draw(answer, false);
  }

  // Other rules keep the position and the lines, if all those are legal under them.
  const rulesProblem = h("div", { class: "row" });
  const tryRules = newest(async game => {
    await place({ game });
    const change = changes, lines = [...study.lines, playedOf(study)];
    return { game, change, kept: await Promise.all(lines.map(moves => place({ game, fen: study.fen, moves }))).catch(explain) };
  }, ({ game, change, kept }) => {
    if (change !== changes) return tryRules(game);
    if (typeof kept === "string") {
      return fill(rulesProblem, h("span", { class: "problem" }, `The game on the board does not fit these rules. ${kept}`),
        button("Start afresh", () => load({ game }).catch(fail)));
    }
    fill(rulesProblem);
    const answer = kept.pop(), squares = ({ scene }) => String(scene.rows.flat().map(square => square.name));
    Object.assign(study, { game, fen: answer.record.fen, lines: kept.map(({ record }) => record.moves) });
    if (squares(answer) !== squares(view) || answer.superkings !== view.superkings) closeEditor();
    restart(answer);
  }, error => fill(rulesProblem, h("span", { class: "problem" }, explain(error))));

  function point(best) {
    const board = stage.element.querySelector(".board");
    if (board) drawArrows(board, view.legal.filter(choice => choice.action === best?.actions[0]));
  }

  function drawMoves() {
    const moves = lineOf(study), { late, remarks } = view.record;
    sheet.show({ moves, late, remarks }, study.ply, review.marksOf(moves, study.ply));
    const other = (line, i) => {
      const from = shared(line, moves), text = line.slice(from, from + 4).map((move, k) => numbered(late, from + k, move, k === 0)).join(" ");
      return button(i === 0 ? `Back to the main line${text && `: ${text}`}` : text || "A shorter line", () => go(from + 1, i), { class: "move", "data-key": `line ${i}` });
    };
    fill(others, moves.length === 0 && h("p", { class: "note" }, "Move for either side. Another move at an earlier point starts another line."),
      study.lines.length > 1 && h("div", { class: "other-lines" }, h("h3", {}, "Other lines"), study.lines.map((line, i) => i !== study.line && other(line, i))),
      study.line > 0 && h("div", {}, button("Delete this line", () => { dropLine(study); look(); }, { class: "quiet" })));
    reviewButton.ariaDisabled = String(moves.length === 0);
  }

  function statusText() {
    const recorded = study.line === 0 && study.ply === lineOf(study).length && study.result;
    const result = recorded && ` The recorded result is ${{ draw: "a draw", neither: "a loss for both" }[recorded] ?? `a win for ${capital(recorded)}`}.`;
    return endingText(view) || view.scene.status + (result || "") + (view.warning ? ` ${sentence(view.warning)}` : "");
  }

  function draw(answer, fresh = answer.steps === view?.steps + 1) {
    if (signal.aborted) return;
    view = answer;
    changes++;
    stage.ui.picked = null;
    remember(queryOf(study));
    problem.textContent = "";
    fill(title, heading(view, pairing({ ...study, first: view.record.first }), occasion(study)));
    status.textContent = statusText();
    status.className = `status ${view.ending ? "over" : ""}`;
    fen.textContent = view.fen;
    stage.draw(view, fresh);
    typed.suggest(view.legal);
    drawMoves();
    engine.show(view, board.hidden);
    Object.assign(root.dataset, { ply: study.ply, steps: view.steps, line: study.line });
  }

  function openEditor() {
    engine.show(view, true);
    board.hidden = true;
    fill(editing, editor(view, { turned: stage.ui.turned, use: fen => load({ game: study.game, fen }), cancel: () => { closeEditor(); engine.show(view); } }));
  }

  function closeEditor() {
    board.hidden = false;
    fill(editing);
  }

  function fold(label, card) {
    const control = button(label, () => open(card.hidden), { "aria-expanded": "false" });
    function open(wanted) {
      card.hidden = !wanted;
      control.ariaExpanded = String(wanted);
      if (wanted) card.querySelector("textarea, select").focus();
    }
    return { control, card, open };
  }

  const startReview = () => lineOf(study).length > 0 && review.start({ ...recordOf(study), late: view.record.late }, engine.net());
  const reviewButton = button("Review", startReview), editing = h("div");
  const names = await picker(study.game, tryRules, signal, "draughts");
  const rules = fold("Rules", h("div", { class: "card stack", hidden: true }, names.element, rulesProblem));
  const paste = fold("Paste", pasteCard(() => study.game, (record, done) => load(record).then(() => done && paste.open(false))));
  const keys = { Home: () => go(0), ArrowLeft: () => go(study.ply - (view.record.pending.length > 0 ? 0 : 1)), ArrowRight: () => go(study.ply + 1), End: () => go(Infinity) };
  const board = h("div", { class: "split analysing" },
    h("div", { class: "stack" },
      h("div", { class: "row status-row" }, status, h("span", { class: "row steps" },
        [["⇤", "Start", keys.Home], ["←", "Back", keys.ArrowLeft], ["→", "Next", keys.ArrowRight], ["⇥", "End", keys.End]]
          .map(([sign, label, act]) => button(sign, act, { "data-key": label, "aria-label": label, title: label })))),
      stage.element, problem),
    h("div", { class: "stack" }, review.element, engine.element,
      h("section", { class: "card stack" }, h("h2", {}, "Moves"), sheet.element, others, typed.element, h("p", { class: "note" }, "FEN ", fen))));

  // Once the keyboard is in use on the board, its arrows move the cursor there.
  addEventListener("keydown", event => {
    if (event.altKey || event.ctrlKey || event.metaKey || board.hidden || !Object.hasOwn(keys, event.key)) return;
    if (event.target.matches("input[type=text], select, textarea") || onBoardByKeyboard) return;
    event.preventDefault();
    event.stopPropagation();
    keys[event.key]();
  }, { signal, capture: true });
  let onBoardByKeyboard = false;
  addEventListener("keyup", ({ key, target }) => { if (key === "Tab") onBoardByKeyboard = target.matches(".square"); }, { signal });
  addEventListener("pointerdown", () => { onBoardByKeyboard = false; }, { signal });

  const whole = await place(recordOf(study)).catch(explain);
  if (typeof whole === "string") study = newStudy({ game: "checkers" });
  else Object.assign(study, { fen: whole.record.fen }).lines[study.line] = whole.record.moves;
  names.set(study.game);
  const first = await here();
  if (signal.aborted) return;
  fill(root, h("div", { class: "row spread top" }, title, h("div", { class: "row tools" },
    rules.control, button("Set up", openEditor), paste.control, reviewButton,
    button("Save as PDN", () => savePDN(recordOf(study)).catch(fail)), button("New", () => load({ game: study.game }).catch(fail)))),
  h("div", { class: "stack" }, typeof whole === "string" && h("p", { class: "problem", role: "alert" }, `The game in the address cannot be shown. ${whole}`), rules.card, paste.card, editing, board));
  restart(first);
  if (query.has("review")) startReview();
}
