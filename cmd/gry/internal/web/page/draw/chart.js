import { grouped, h, svg } from "../dom.js";

// ticks returns round numbers that enclose a range.
function ticks(low, high) {
  if (high - low <= 1e-9 * Math.abs(high)) [low, high] = [low - (Math.abs(low) || 1) / 2, high + (Math.abs(high) || 1) / 2];
  const rough = (high - low) / 5, unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find(factor => factor * unit >= rough * 0.999);
  const first = Math.floor(low / step + 1e-9), last = Math.ceil(high / step - 1e-9);
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

const extent = values => values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);

function short(value) {
  const size = Math.abs(value), notation = size >= 1e4 ? "compact" : size > 0 && size < 1e-4 ? "scientific" : "standard";
  return value.toLocaleString("en", { maximumSignificantDigits: 4, notation });
}

// wide says that there is room for large charts. A view draws its own anew when that changes.
export const wide = matchMedia("(min-width: 701px)");

// Eight tints, each solid, dashed or dotted, tell so many lines apart.
const tints = 8, dashes = 3;
export const lineStyles = tints * dashes;

const lineClass = style => `tint-${style % tints} dash-${Math.floor(style / tints) % dashes}`;

export const sample = style => svg("svg", { class: `sample ${lineClass(style)}`, viewBox: "0 0 22 6", "aria-hidden": "true" }, svg("polyline", { points: "0,3 22,3" }));

// horizontal returns the end of the horizontal axis, its label, and its unit in steps or seconds.
function horizontal(by, longest) {
  if (by === "steps") return [longest, "steps", 1];
  const [unit, perUnit] = longest > 5 * 3600 ? ["hours", 3600] : longest > 300 ? ["minutes", 60] : ["seconds", 1];
  return [longest / perUnit, unit, perUnit];
}

// chart draws lines against by, "steps" or "seconds", as far as training has reached: an old measurement then looks old.
export function chart({ title, lines, range, large, by, reached, size = large && wide.matches ? [660, 440] : [340, 200] }) {
  const [width, height] = size, points = lines.flatMap(line => line.points);
  const [end, unit, perUnit] = horizontal(by, Math.max(1, reached, extent(points.map(point => point[by]))[1]));
  const across = ticks(0, end).filter(at => at <= end), up = ticks(...range ?? extent(points.map(point => point.value)));
  const left = 14 + 7 * Math.max(4, ...up.map(value => short(value).length)), right = width - 20, top = 10, bottom = height - 38;
  const x = at => left + (right - left) * at / end, y = value => bottom - (bottom - top) * (value - up[0]) / (up.at(-1) - up[0]);
  const curves = lines.map((line, i) => svg("g", { class: `curve ${lineClass(line.style ?? i)}` },
    svg("polyline", { points: line.points.map(point => `${x(point[by] / perUnit)},${y(point.value)}`).join(" ") }),
    line.points.length < 40 && line.points.map(point => svg("circle", { cx: x(point[by] / perUnit), cy: y(point.value), r: 3 },
      svg("title", {}, `${valueText(line, point)} ${when(point)}`)))));
  return h("figure", { class: ["card", "chart", large && "large"] }, h("figcaption", {}, title),
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
      up.map(value => [
        svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
        svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, short(value)),
      ]),
      across.map(at => svg("text", { x: x(at), y: bottom + 17, "text-anchor": "middle" }, short(at))),
      svg("text", { x: (left + right) / 2, y: height - 3, "text-anchor": "middle" }, `${unit} of training`),
      curves),
    legend(lines, curves));
}

const valueText = ({ name }, { value }) => `${name ? `${name}: ` : ""}${short(Number(value.toPrecision(3)))}`;

const when = ({ steps }) => steps === 0 ? "before any training" : `at step ${grouped(steps)}`;

// legend gives each line's last measurement, and says when that was. Pointing at an entry picks out its curve.
function legend(lines, curves) {
  const last = lines.map(line => line.points.at(-1)), together = last.every(point => point.steps === last[0].steps);
  return h("ul", { class: "legend" },
    together && h("li", { class: "when" }, last[0].steps === 0 ? "Measured only before any training:" : `Measured ${when(last[0])}:`),
    lines.map((line, i) => h("li", { onpointerenter: () => curves[i].classList.add("picked"), onpointerleave: () => curves[i].classList.remove("picked") },
      sample(line.style ?? i), h("span", {}, valueText(line, last[i]), !together && h("span", { class: "when" }, ` ${when(last[i])}`)))));
}
