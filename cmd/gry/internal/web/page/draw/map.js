import { h, sentence, svg } from "../dom.js";
import { seatName, svgToken, token } from "./seats.js";
import { drawThrowing } from "./throwing.js";

// Each sign fills a square of 20 around the origin.
const signs = {
  home: "M0-9 10 0H7v8H2V2h-4v6h-5V0h-3z",
  monster: "M-9-10-4-5h8l5-5-1 12-4 7h-8l-4-7zM-5-1v3h3zM5-1 2 2h3zM-3 5l3 2 3-2z",
  save: "M-6-9h2v1H8L4-4l4 4H-4v9h-2z",
  weapon: "M9-9 8-4 0 3l2 3-2 1-3-3-4 5-2-2 5-4-3-3 1-2 3 2 7-8z",
  treasure: "M-5-7H5l5 6L0 9l-10-10z",
  road: "M-10 7-3-6 1 1 4-3l6 10z",
};

const sign = (kind, attributes) => svg("path", { class: ["sign", kind], d: signs[kind], "fill-rule": "evenodd", ...attributes });
const icon = kind => svg("svg", { class: "icon", viewBox: "-11 -11 22 22", "aria-hidden": "true" }, sign(kind));

export function drawMap(view, host) {
  const { picture, controls } = host.redraw ? drawThrowing(view, host, { remarks: false }) : {};
  return h("div", { class: "stack map-scene" },
    picture && h("div", { class: "pair" }, party(view), picture), controls,
    h("figure", {}, trail(view, innerWidth < 540 ? 3 : innerWidth < 1100 || !host.redraw ? 5 : 7), h("figcaption", { class: "row" },
      [["monster", "monster"], ["weapon", "weapon"], ["save", "save point"], ["treasure", "finish"]].map(([kind, label]) => h("span", {}, icon(kind), label)),
      h("span", {}, `Under a stop: the spots that lead to it. ${view.scene.goal}`))));
}

const meter = (label, value, full) => full > 0 && h("div", { class: "meter" },
  label, h("div", { class: ["bar", label], vars: { share: value / full } }), `${value}/${full}`);

const vitals = who => h("div", { class: "vitals" }, meter("health", who.health, who.full_health), meter("mana", who.mana, who.full_mana));

// news tells the last step and, if that was another seat's, the viewer's own last, which would else be gone in a moment.
function news(view) {
  const told = view.log.filter(event => event.remark);
  const events = new Set([told.at(-1), told.findLast(event => event.seat === view.viewer)].filter(Boolean));
  return events.size > 0 && h("ul", { class: "news" }, [...events].map(event => h("li", {}, token(event.seat, view),
    h("span", {}, event.outcomes && `${event.outcomes.join(", ")}: `, h("strong", {}, event.remark)))));
}

const arms = ({ weapon, damage, spell, furious }) => [weapon, `damage ${damage}`, spell && `spell ${spell}`, furious && "furious"].filter(Boolean).join(", ");

// party shows the news, and a fight's two sides or else every character.
function party(view) {
  const { heroes, stops, fights, foe, mover } = view.scene, followed = view.viewer >= 0 ? view.viewer : mover;
  function hero(seat) {
    const who = heroes[seat], mortal = fights && !who.status;
    return h("div", {},
      h("p", { class: "owner" }, token(seat, view), h("span", { class: "name" }, seatName(view, seat)),
        h("em", {}, who.status ?? (foe ? arms(who) : `heads for ${stops[who.passed].name}`))),
      mortal && vitals(who),
      mortal && !foe && seat === followed && h("p", { class: "note" }, `${sentence(arms(who))} If it dies, it restarts at ${who.respawn}.`));
  }
  return h("div", { class: ["card", "stack", "party", foe && "fight"] }, news(view),
    foe ? [hero(mover), h("div", { class: "foe" },
      h("p", { class: "owner" }, icon("monster"), h("span", { class: "name" }, foe.name), h("em", {}, arms(foe))), vitals(foe))]
      : heroes.map((_, seat) => hero(seat)));
}

const cut = (text, most) => text.length > most ? `${text.slice(0, most - 1)}…` : text;

// halves breaks a name into two lines that fit under a stop.
function halves(name) {
  const most = 15;
  const at = name.length > most ? name.lastIndexOf(" ", most) : -1;
  return at > 0 ? [name.slice(0, at), cut(name.slice(at + 1), most)] : [cut(name, most)];
}

function trail(view, columns) {
  const { stops, heroes } = view.scene, all = [{ name: "home", home: true }, ...stops];
  const across = 104, down = 110, rows = Math.ceil(all.length / columns);
  const at = i => {
    const row = Math.floor(i / columns), column = row % 2 ? columns - 1 - i % columns : i % columns;
    return [(column + 0.5) * across + 14, row * down + 42];
  };
  const road = all.map((_, i) => {
    const [x, y] = at(i), bend = x + (Math.floor(i / columns) % 2 ? 82 : -82);
    return i === 0 ? `M${x} ${y}` : i % columns ? `L${x} ${y}` : `C${bend} ${y - down} ${bend} ${y} ${x} ${y}`;
  });
  const standing = i => heroes.map((_, seat) => seat).filter(seat => heroes[seat].passed + (view.scene.foe && seat === view.scene.mover ? 1 : 0) === i);
  return svg("svg", { class: "map", viewBox: `0 0 ${columns * across + 28} ${rows * down + 10}`, role: "img", "aria-label": view.text },
    svg("path", { class: "way", d: road.join("") }),
    all.map((stop, i) => svg("g", { class: "stop", transform: `translate(${at(i)})` }, drawStop(stop, i === stops.length),
      standing(i).map((seat, k, here) => svgToken(seat, (k - (here.length - 1) / 2) * Math.min(21, 80 / here.length), -26, seat === view.turn)))));
}

function drawStop(stop, isLast) {
  const lines = halves(stop.name), extras = [stop.weapon && "weapon", stop.save && "save"].filter(Boolean);
  const main = stop.home ? "home" : stop.monster ? "monster" : isLast ? "treasure" : extras.pop() ?? "road";
  return [
    svg("title", {}, stop.details ?? stop.name), svg("circle", { r: 17 }), sign(main),
    extras.map((kind, i) => svg("g", { transform: `translate(${i ? -20 : 20} 6) scale(.62)` }, svg("circle", { r: 14 }), sign(kind))),
    lines.map((text, i) => svg("text", { y: 32 + 13 * i }, text)),
    stop.task && svg("text", { class: "task", y: 32 + 13 * lines.length }, cut(stop.task, 16)),
  ];
}
