import { withQuery } from "../api.js";
import { settings } from "./settings.js";

const maxStudies = 20;

// A study is a game of draughts with the lines that were tried in it. Each line has all its
// moves from the start; the first is the game's own. It is shown at ply moves into one of them.
export const newStudy = ({ game, fen = "", moves = [], white = "", black = "", result = "", tags = [] }) =>
  keep({ game, fen, white, black, result, tags, lines: [moves], line: 0, ply: moves.length });

function keep(study) {
  settings.studies = [study, ...settings.studies.filter(other => other !== study)].slice(0, maxStudies);
  return study;
}

// studyOf takes up the latest study that has a record as one of its lines, or else begins one.
function studyOf(record) {
  const key = record => JSON.stringify(recordQuery(record));
  for (const study of settings.studies) {
    const line = study.lines.findIndex((_, line) => key(recordOf({ ...study, line })) === key(record));
    if (line >= 0) return keep(Object.assign(study, { line }));
  }
  return newStudy(record);
}

const recordQuery = ({ game, fen, moves, white, black, result }, ply) =>
  ({ game, fen: fen || null, moves: moves.join(" ") || null, white: white || null, black: black || null, result: result || null, ply });

// openStudy reads an address.
export function openStudy(query) {
  const study = studyOf({ game: "checkers", ...Object.fromEntries(query), moves: query.get("moves")?.split(" ").filter(Boolean) ?? [], tags: [] });
  goTo(study, query.has("ply") ? Math.trunc(Number(query.get("ply"))) || 0 : Infinity);
  return study;
}

// analyse opens a game on the analysis board, after a number of its moves. The address has no room for its tags.
export function analyse(record, ply, review) {
  studyOf(record).tags = record.tags;
  location.hash = withQuery("#/analysis", { ...recordQuery(record, ply), review });
}

export const lineOf = study => study.lines[study.line];

export const playedOf = study => lineOf(study).slice(0, study.ply);

// recordOf returns the line that is shown as a game. Only the first has the game's result.
export const recordOf = study => ({ ...study, moves: lineOf(study), result: study.line === 0 ? study.result : "" });

export const queryOf = study => recordQuery(recordOf(study), study.ply);

export function goTo(study, ply, line = study.line) {
  study.line = line;
  study.ply = Math.max(0, Math.min(ply, lineOf(study).length));
}

// shared counts the first moves that two lines have in common.
export function shared(a, b) {
  const at = a.findIndex((move, i) => move !== b[i]);
  return at < 0 ? a.length : at;
}

// follow goes to the end of some moves from the start: in a line that has them,
// in one that they carry on, or else in a new one. A game with players or a result stays as it is.
export function follow(study, moves) {
  const { lines } = study, closed = i => i === 0 && Boolean(study.result || study.white || study.black);
  const order = [study.line, ...lines.keys()];
  let line = order.find(i => shared(moves, lines[i]) === moves.length);
  if (line === undefined) {
    line = order.find(i => !closed(i) && shared(lines[i], moves) === lines[i].length) ?? lines.length;
    lines[line] = moves;
  }
  goTo(study, moves.length, line);
}

export function dropLine(study) {
  const [dropped] = study.lines.splice(study.line, 1);
  goTo(study, Math.min(study.ply, shared(dropped, study.lines[0])), 0);
}
