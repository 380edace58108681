import { withQuery } from "../api.js";
import { h, signed } from "../dom.js";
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

export const logPanel = view => view.log.length > 0 && h("section", { class: "card" }, h("h2", {}, "Moves, latest first"),
  h("ol", { class: "log", tabindex: 0, "data-key": "log", "aria-label": "Moves" }, view.log.toReversed().map(event =>
    h("li", {}, h("span", { class: "step" }, event.step), token(event.seat, view), h("span", {}, eventText(event))))));

export function thoughtPanel(view, title, thought) {
  const hidden = 1 - thought.likeliest.reduce((sum, option) => sum + option.probability, 0);
  return h("section", { class: "thought" }, h("h3", {}, title),
    thought.likeliest.length === 0 ? h("p", { class: "note" }, "It gives no probabilities.") :
      h("table", { class: "bars" }, thought.likeliest.map(option => h("tr", { class: option.action === thought.chosen.action && "chosen" },
        h("th", { scope: "row" }, option.name.replace(/^throw at (\S+) deg and/, "$1°,")),
        h("td", {}, h("div", { class: "bar", vars: { share: option.probability } })),
        h("td", {}, percent(option.probability))))),
    thought.likeliest.length > 0 && hidden >= 0.0005 && h("p", { class: "note" }, `${thought.others} more: ${percent(hidden)} in all.`),
    thought.values.length === 0 ? h("p", { class: "note" }, "This agent gives no value.") :
      h("p", { class: "values" }, "Still to earn:", thought.values.map((value, seat) => h("span", {}, token(seat, view), signed(value, 2)))));
}

const percent = share => `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;

export const thoughtAt = (view, event) => event?.thought && thoughtPanel(view, `${fullName(view, event.seat)}, at step ${event.step}`, event.thought);

// lastThought shows that of the latest step that has one.
export const lastThought = view => thoughtAt(view, view.log.findLast(event => event.thought));

export const heading = view => h("div", { class: "heading" }, h("h1", {}, view.game),
  view.variant && h("p", { class: "note" }, "The rules drawn for this game: ", h("a", { href: withQuery("#/rules", { name: view.variant }) }, view.variant)));
