import { h, svg } from "../dom.js";

export function seatName(view, seat) {
  const name = view.seats[seat];
  if (name === "human" && view.seats.indexOf(name) === view.seats.lastIndexOf(name)) return "You";
  return name && name !== "human" ? name : `Seat ${seat}`;
}

// fullName adds the seat where several players have one name.
export function fullName(view, seat) {
  const name = seatName(view, seat);
  return view.seats.filter(other => other === name).length > 1 ? `Seat ${seat} (${name})` : name;
}

// A token has its seat's number, and its pieces' colour on a board.
export const token = (seat, view) =>
  h("span", { class: ["token", view.scene?.colors ? view.scene.colors[seat] : `tint-${seat}`], role: "img", "aria-label": `Seat ${seat}` }, seat);

export const svgToken = (seat, x, y, active) => svg("g", { class: ["svg-token", `tint-${seat}`, active && "active"], transform: `translate(${x} ${y})` },
  svg("circle", { r: 10 }), svg("text", { y: 4 }, seat));

// crownPath fills a square of 20 around the origin.
export const crownPath = "M-9 6-10-5-4.5-1 0-8 4.5-1 10-5 9 6z";

export const crown = () => svg("svg", { class: "crown", viewBox: "-11 -11 22 22", "aria-hidden": "true" }, svg("path", { d: crownPath }));
