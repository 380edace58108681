import { button, fill, h } from "../dom.js";
import { drawArc } from "./arc.js";
import { token } from "./seats.js";

const distinct = values => [...new Set(values)];
const capital = text => text[0].toUpperCase() + text.slice(1);

const withEffect = (name, effect) => [capital(name), effect && h("small", {}, effect)];

// drawThrowing returns the side view of the last throw, and the controls for the next action with what hangs on it.
// The side view's caption tells what the throw brought about, unless the scene does so itself.
export function drawThrowing(view, { ui, play, fresh }, { remarks }) {
  const { turn, stakes, barred } = view.scene;
  const event = view.log.findLast(event => event.move.gesture.throw);
  const last = event && { seat: event.seat, arc: event.move.gesture.throw, hit: event.outcomes[0] === "hit" };
  const throws = view.legal.filter(choice => choice.gesture.throw), grid = key => distinct(throws.map(choice => choice.gesture.throw[key]));
  const angles = grid("angle"), speeds = grid("speed"), aims = angles.length > 1;
  // The aim is remembered for each seat and distance.
  const aim = aims && ((ui.aims ??= {})[`${view.turn} ${throws[0].gesture.throw.distance}`] ??= { angle: angles[7], speed: speeds[5] });
  if (aims && ui.hint?.throw) Object.assign(aim, { angle: ui.hint.throw.angle, speed: ui.hint.throw.speed });
  ui.hint = null;
  const throwFor = purpose => throws.find(({ gesture }) =>
    gesture.purpose === purpose && (!aims || gesture.throw.angle === aim.angle && gesture.throw.speed === aim.speed));

  const picture = h("div");
  const paint = animate => fill(picture, drawArc(view.scene.ball, last, aims && { seat: view.turn, arc: { ...throws[0].gesture.throw, ...aim } }, animate));
  paint(fresh && event === view.log.at(-1));

  function slider(key, values, format) {
    const shown = h("output", {}, format(aim[key]));
    return h("label", { class: "slider" }, h("span", {}, capital(key)), h("input", {
      type: "range", id: key, min: 0, max: values.length - 1, value: values.indexOf(aim[key]), "data-key": key, "aria-valuetext": format(aim[key]),
      oninput: ({ target }) => {
        aim[key] = values[target.value];
        target.ariaValueText = shown.textContent = format(aim[key]);
        paint(false);
      },
      onkeydown: event => event.key === "Enter" && play(throwFor(throws[0].gesture.purpose).action),
    }), shown);
  }

  const buttons = [
    ...distinct(throws.map(choice => choice.gesture.purpose)).map(purpose =>
      button(`Throw ${purpose ?? ""}`.trim(), () => play(throwFor(purpose).action), { class: "primary" })),
    ...view.legal.filter(choice => !choice.gesture.throw).map(({ name, action, gesture }) =>
      button(withEffect(name, gesture.effect), () => play(action), { "data-key": capital(name), class: throws.length === 0 && "primary" })),
  ];
  buttons[0]?.setAttribute("data-first", "");
  if (barred && buttons.length > 0) buttons.push(h("button", { type: "button", class: "barred", disabled: true }, withEffect(barred.name, barred.why)));
  return {
    picture: h("figure", { class: ["side-view", ui.aims && "aims"] }, picture, h("figcaption", {}, last
      ? [token(last.seat, view), h("span", {}, `from ${last.arc.from}: `, h("strong", { class: last.hit ? "hit" : "miss" }, event.outcomes.join(", ")), remarks && event.remark && `; ${event.remark}`)]
      : "No ball has been thrown yet.")),
    controls: !view.ending && h("div", { class: "card controls" },
      aims && h("div", { class: "aiming" }, slider("angle", angles, angle => `${angle.toFixed(0)}°`), slider("speed", speeds, speed => `${speed.toFixed(1)} m/s`)),
      play && view.viewer >= 0 && h("div", { class: "row" },
        buttons.length > 0 ? buttons : h("span", { class: "note" }, view.out ? "You throw no more in this game." : "Wait for your turn.")),
      view.advice && h("span", { class: "note" }, `Hint: ${view.advice.chosen.name}.`),
      h("p", { class: "stakes" }, turn, stakes && ` ${stakes}`)),
  };
}
