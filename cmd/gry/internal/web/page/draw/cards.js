import { button, h } from "../dom.js";
import { crown, seatName, token } from "./seats.js";

export function drawCards(view, host) {
  const { faces } = view.scene;
  if (!host.redraw) return h("div", { class: "felt" }, h("p", {}, `The ${faces.length} cards`), h("div", { class: "hand" }, faces.map((_, i) => card(faces, i + 1))), legend());
  const hands = view.scene.hands.map((hand, seat) => view.seat_scenes?.[seat].hands[seat] ?? hand);
  const others = hands.map((hand, seat) => seat !== view.viewer && handRow(view, seat, hand, faces));
  return h("div", { class: "felt" }, h("div", { class: "opponents" }, others), lastRound(view, faces, host.fresh),
    view.viewer >= 0 && ownHand(view, hands[view.viewer], faces, host), legend());
}

const legend = () => h("p", { class: "key" }, "A play scores the sum of its + times all its ×. It has one or two cards, and one more for each Cz.");

function card(faces, number, attributes) {
  const { strength, tactics, marks, king } = faces[number - 1];
  const label = `Card ${number}: strength ${strength}, tactics ${tactics}${king ? ", the king" : ""}${marks ? `, ${marks} Cz` : ""}`;
  return h(attributes?.onclick ? "button" : "div", {
    "data-card": number, "aria-label": label, title: label, role: !attributes?.onclick && "img", ...attributes, class: ["playing-card", attributes?.class],
  },
  h("span", { class: "number" }, number, king && marks > 0 && crown()),
  h("span", { class: "strength" }, `+${strength}`),
  h("span", { class: "tactics" }, `×${tactics}`),
  h("span", { class: "marks" }, king && marks === 0 ? crown() : marks > 2 ? `${marks} Cz` : Array(marks).fill("Cz").join(" ")));
}

const owner = (view, seat, note) => h("p", { class: "owner" }, token(seat, view), h("span", { class: "name" }, seatName(view, seat)), note && h("em", {}, note));

const handNote = hand => hand.seen.length + hand.unseen === 0 ? "out" : hand.face_down && "has played face down";

const handRow = (view, seat, hand, faces) => h("div", {}, owner(view, seat, handNote(hand)), h("div", { class: "hand small" },
  hand.seen.map(number => card(faces, number, { class: hand.play?.includes(number) && "raised" })),
  Array.from({ length: hand.unseen }, () => h("div", { class: "playing-card back", role: "img", "aria-label": "An unseen card" }))));

function lastRound(view, faces, fresh) {
  const round = view.log.findLast(event => !event.face_down)?.round, plays = view.log.filter(event => event.round === round);
  if (plays.length === 0) return h("div", { class: "trick empty" }, "Everyone plays face down, and the highest score takes the cards.");
  const best = Math.max(...plays.map(event => event.move.gesture.rank));
  // The remark of a round's last play is its score, which stands by its cards, and then the verdict.
  const verdict = plays.at(-1).remark.replace(/^scores \d+\. /, "");
  return h("div", { class: ["trick", fresh && plays.at(-1) === view.log.at(-1) && "fresh"] }, h("p", { class: "caption" }, `${verdict}.`),
  plays.map(({ seat, move: { gesture } }) => h("div", { class: gesture.rank === best && "won" },
    h("p", { class: "owner" }, token(seat, view), h("strong", {}, gesture.score), gesture.rank === best && "wins"),
    h("div", { class: "hand small" }, gesture.cards.map(number => card(faces, number))))));
}

function ownHand(view, hand, faces, { ui, play, redraw }) {
  [ui.picked, ui.hint] = [ui.hint?.cards ?? ui.picked, null];
  const mine = view.legal.length > 0, picked = (mine ? ui.picked : hand.play) ?? [];
  const choice = view.legal.find(({ gesture }) => String(gesture.cards) === String(picked));
  function toggle(number) {
    if (!mine) return;
    ui.picked = picked.includes(number) ? picked.filter(other => other !== number) : [...picked, number].sort((a, b) => a - b);
    redraw();
  }
  const note = choice ? `It scores ${choice.gesture.score}.` : picked.length > 0 ? "Too many: two cards, and one more for each Cz." : "Pick your cards.";
  return h("div", { class: "own" }, owner(view, view.viewer, handNote(hand)),
    h("div", { class: "hand" }, hand.seen.map((number, i) => card(faces, number, {
      type: "button", class: picked.includes(number) && "raised", onclick: () => toggle(number),
      "aria-pressed": String(picked.includes(number)), "data-key": mine && `card ${number}`, "data-first": mine && i === 0,
    }))),
    !view.ending && hand.seen.length > 0 && h("div", { class: "row" },
      button(choice ? `Play ${choice.name}` : "Play", () => play(choice.action), { id: "play-cards", class: "primary", "data-key": "play", disabled: !choice }),
      h("span", { "aria-live": "polite" }, mine && note)));
}
