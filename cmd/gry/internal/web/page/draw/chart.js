import { h, svg } from "../dom.js";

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

export function chart({ title, lines, range, large }) {
  const [width, height] = large && innerWidth > 700 ? [660, 440] : [340, 200];
  const left = 52, right = width - 14, top = 10, bottom = height - 38, points = lines.flatMap(line => line.points);
  const longest = Math.max(1, extent(points.map(point => point.seconds))[1]), [unit, perUnit] = longest > 300 ? ["minutes", 60] : ["seconds", 1];
  const end = longest / perUnit, across = ticks(0, end).filter(time => time <= end), up = ticks(...range ?? extent(points.map(point => point.value)));
  const x = time => left + (right - left) * time / end, y = value => bottom - (bottom - top) * (value - up[0]) / (up.at(-1) - up[0]);
  return h("figure", { class: ["card", "chart", large && "large"] }, h("figcaption", {}, title),
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
      up.map(value => [
        svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
        svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, short(value)),
      ]),
      across.map(time => svg("text", { x: x(time), y: bottom + 17, "text-anchor": "middle" }, short(time))),
      svg("text", { x: (left + right) / 2, y: height - 3, "text-anchor": "middle" }, `${unit} of training`),
      lines.map((line, i) => svg("g", { class: `tint-${i % 8}` },
        svg("polyline", { points: line.points.map(point => `${x(point.seconds / perUnit)},${y(point.value)}`).join(" ") }),
        line.points.length < 40 && line.points.map(point => svg("circle", { cx: x(point.seconds / perUnit), cy: y(point.value), r: 3 }))))),
    h("ul", { class: "legend" }, lines.map((line, i) =>
      h("li", { class: `tint-${i % 8}` }, `${line.name ?? "latest"}: ${short(Number(line.points.at(-1).value.toPrecision(3)))}`))));
}
