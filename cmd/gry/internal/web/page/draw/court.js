import { grouped, h, svg } from "../dom.js";
import { radians } from "./arc.js";
import { crownPath, seatName, svgToken, token } from "./seats.js";
import { drawThrowing } from "./throwing.js";

const width = 343, height = 271;

export function drawCourt(view, host) {
  const { picture, controls } = host.redraw ? drawThrowing(view, host, { remarks: true }) : {};
  const { crown, king, spots, goal } = view.scene;
  const caption = crown ? [token(king, view), `${seatName(view, king)} ${seatName(view, king) === "You" ? "are" : "is"} the ${crown}. ${goal}`] : goal;
  return h("div", { class: "stack court-scene" },
    h("div", { class: "pair" }, h("figure", {}, fromAbove(view), h("figcaption", {}, caption)), picture),
    controls,
    h("ol", { class: "track", "aria-label": "The spots in order" }, spots.map(spot => h("li", { class: spot.seats.includes(view.turn) && "active" },
      h("strong", {}, spot.letter),
      h("span", { class: "note" }, `${Math.round(100 * spot.chance)}% · ${spot.distance} m`),
      spot.worth && h("span", { class: "note" }, `worth ${grouped(spot.worth)}`),
      h("span", { class: "queue" }, spot.seats.map(seat => token(seat, view)))))),
    scores(view));
}

const scores = view => view.scene.scores && h("table", { class: "bars card" }, view.scene.scores.map((score, seat) => h("tr", {},
  h("th", { scope: "row" }, token(seat, view)),
  h("td", {}, h("div", { class: ["bar", `tint-${seat}`], vars: { share: Math.min(1, score / view.scene.target) } })),
  h("td", {}, `${grouped(score)} of ${grouped(view.scene.target)}`))));

// places merges the spots that a name repeats, and gives each its metres from the hoop.
function places(spots) {
  const merged = new Map();
  for (const { letter, distance, bearing, seats } of spots) {
    const key = `${distance} ${bearing}`, angle = radians(bearing);
    if (!merged.has(key)) merged.set(key, { letter, x: distance * Math.sin(angle), y: distance * Math.cos(angle), seats: [] });
    merged.get(key).seats.push(...seats);
  }
  return [...merged.values()];
}

function fromAbove(view) {
  const { spots, ball, crown, king, rebound } = view.scene, all = places(rebound ? [...spots, { ...rebound, seats: [king] }] : spots);
  const behind = Math.max(0.5, ...all.map(place => -place.y)), front = Math.max(0.8, ...all.map(place => place.y));
  const scale = Math.min((height - 56) / (behind + front), (width / 2 - 34) / Math.max(0.5, ...all.map(place => Math.abs(place.x))));
  const hoop = [width / 2, 28 + behind * scale], rim = ball.hoop_radius * scale, board = -rim - 0.1 * scale;
  return svg("svg", { class: "court", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": view.text },
    svg("g", { transform: `translate(${hoop})` },
      svg("g", { class: "lines" },
        svg("rect", { x: -1.8 * scale, y: -1.2 * scale, width: 3.6 * scale, height: 5.8 * scale }),
        svg("circle", { cy: 4.6 * scale, r: 1.8 * scale })),
      svg("path", { class: "backboard", d: `M${-0.6 * scale} ${board}h${1.2 * scale}` }),
      svg("circle", { class: "rim", r: rim }),
      spread(all, scale).map(place => drawPlace(view, place))),
    crown && [svg("path", { class: "throne", d: crownPath, transform: "translate(28 20)" }), svgToken(king, 28, 38, king === view.turn)]);
}

// spread scales places to pixels, and moves outward those that would overlap, as in a name of several layouts.
function spread(all, scale) {
  const placed = [];
  for (const place of all.toSorted((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y))) {
    let x = place.x * scale, y = place.y * scale;
    while (placed.some(other => Math.hypot(other.x - x, other.y - y) < 24)) [x, y] = [x * 1.05, y * 1.05];
    placed.push({ ...place, x, y });
  }
  return placed;
}

// A queue stands beside its spot or, at the court's edge, below it. The spot of a rebound has a crown for a letter.
function drawPlace(view, { letter, x, y, seats }) {
  const gap = seats.length > 4 ? 17 : 22, fitsLeft = x - 36 - gap * seats.length > -width / 2;
  const [dx, dy] = Math.abs(x) > 110 && y < 60 ? [0, 1] : [x < -1 && fitsLeft ? -1 : 1, 0];
  return svg("g", { class: "spot", transform: `translate(${x} ${y})` },
    svg("circle", { r: 12 }), letter ? svg("text", { y: 5 }, letter) : svg("path", { class: "throne", d: crownPath, transform: "scale(.7)" }),
    seats.map((seat, i) => svgToken(seat, dx * (26 + gap * i), dy * (26 + gap * i), seat === view.turn)));
}
