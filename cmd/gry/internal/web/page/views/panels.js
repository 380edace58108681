import { withQuery } from "../api.js";
import { grouped, h, signed } from "../dom.js";
import { fullName, seatName, token } from "../draw/seats.js";

export const seatList = view => h("ul", { class: "seats" }, view.seats.map((_, seat) =>
  h("li", { class: seat === view.turn && "active" }, token(seat, view), h("span", { class: "name" }, seatName(view, seat)),
    (view.ending || view.returns[seat] !== 0) && h("span", { class: "return", title: "Return" }, signed(view.returns[seat])))));

export function eventText(event) {
  if (!event.move) return "plays face down";
  const purpose = event.move.gesture?.purpose;
  return event.move.name + (purpose && !event.move.name.endsWith(purpose) ? ` ${purpose}` : "") +
    (event.outcomes ? `: ${event.outcomes.join(", ")}` : "") + (event.remark ? `; ${event.remark}` : "");
}

export function analysisPanel(view, title, analysis) {
  const hidden = 1 - analysis.likeliest.reduce((sum, option) => sum + option.probability, 0);
  return h("section", { class: "analysis" }, h("h3", {}, title),
    analysis.likeliest.length === 0 ? h("p", { class: "note" }, "It gives no probabilities.") :
      h("table", { class: "bars" }, analysis.likeliest.map(option => h("tr", { class: option.action === analysis.chosen.action && "chosen" },
        h("th", { scope: "row" }, option.name.replace(/^throw at (\S+) deg and/, "$1°,")),
        h("td", {}, h("div", { class: "bar", vars: { share: option.probability } })),
        h("td", {}, percent(option.probability))))),
    analysis.likeliest.length > 0 && hidden >= 0.0005 && h("p", { class: "note" }, `${analysis.others} more: ${percent(hidden)} in all.`),
    analysis.search && h("p", { class: "search" }, searchText(analysis.search)),
    analysis.values.length === 0 ? !analysis.search && h("p", { class: "note" }, "This agent gives no value.") :
      h("p", { class: "values" }, "Still to earn:", analysis.values.map((value, seat) => h("span", {}, token(seat, view), signed(value, 2)))));
}

const searchText = ({ score, depth, nodes, line }) => "Search: " + [
  score !== undefined && `score ${signed(score, 2)}`, depth && `depth ${depth}`, nodes && `${grouped(nodes)} nodes`, line && `line ${line.join(", ")}`,
].filter(Boolean).join("; ");

const percent = share => `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;

export const analysisAt = (view, event) => event?.thought &&
  analysisPanel(view, `${view.labeller ? `Labelled by ${view.labeller}` : fullName(view, event.seat)}, at step ${event.step}`, event.thought);

// lastAnalysis shows that of the latest step that has one.
export const lastAnalysis = view => analysisAt(view, view.log.findLast(event => event.thought));

export const endingText = view => [view.ending, view.end_rule].filter(Boolean).join(" ");

// occasion returns what a record's tags tell of where it was played.
export const occasion = ({ tags }) => [["event", ""], ["round", "round "], ["date", ""]].map(([key, label]) => {
  const value = tags.find(tag => tag[0].toLowerCase() === key)?.[1].replaceAll(".??", "") ?? "";
  return /[\p{L}\d]/u.test(value) && label + value;
}).filter(Boolean);

// pairing names a record's players, the one who starts a pair of moves first.
export function pairing({ white, black, first }) {
  const names = first === "black" ? [black, white] : [white, black];
  return names.some(name => name && name !== "?") && names.map(name => name || "?").join(" – ");
}

// heading gives a game's preset, or a title in its place. The options follow in small print, or a link to them if they are long.
export function heading({ game, preset, variant }, title, facts = []) {
  const [, base, options] = game.match(/^([^:]*):?(.*)$/s);
  const link = (name, text) => h("a", { href: withQuery("#/rules", { name }), title: name }, text);
  preset ??= base;
  const rules = [title && preset, options && [title ? ", with " : "With ", link(game, options.length > 40 || preset !== base ? "options" : options)]];
  const notes = [...facts, (title || options) && rules].filter(Boolean);
  return h("div", { class: "heading" }, h("h1", {}, title || preset),
    notes.length > 0 && h("p", { class: "note" }, notes.map((note, i) => [i > 0 && " · ", note])),
    variant && h("p", { class: "note" }, "The rules drawn for this game: ", link(variant, variant)));
}
