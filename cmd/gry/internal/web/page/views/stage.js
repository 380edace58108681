import { fill, h } from "../dom.js";
import { drawScene } from "../draw/scene.js";

// playableStage draws the views of a game in which one can move. move takes an action or a text,
// and redrawn hears that a scene has drawn itself again.
export function playableStage(move, redrawn) {
  // ui holds what a scene remembers between drawings, such as the piece in hand.
  const ui = {}, element = h("div", { class: "stage", tabindex: -1 });
  let view, focusedKey, played = false;

  function ignore(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  // The second half of a double click, or a key that is held, would play again in the next turn.
  element.addEventListener("click", event => {
    if (played && event.detail > 0 && event.detail % 2 === 0) ignore(event);
    played = false;
  }, { capture: true });
  element.addEventListener("keydown", event => event.repeat && event.key === "Enter" && ignore(event), { capture: true });

  function send(body) {
    played = true;
    move(body);
  }

  // The focus comes back to the control that had it at the last turn, if it can.
  function draw(next, fresh) {
    view = next;
    const hadFocus = element.contains(document.activeElement);
    if (hadFocus) focusedKey = document.activeElement.dataset.key ?? focusedKey;
    fill(element, drawScene(view, { ui, fresh, play: action => send({ action }), type: text => send({ text }), redraw }));
    if (hadFocus && (!element.contains(document.activeElement) || document.activeElement === element)) {
      (element.querySelector(`input[data-key="${CSS.escape(focusedKey)}"]`) ?? first()).focus({ preventScroll: true });
    }
  }

  function redraw() {
    draw(view, false);
    redrawn?.();
  }

  const first = () => element.querySelector("[data-first]") ?? element;
  return { element, ui, draw, focus: () => first().focus({ preventScroll: true }) };
}

// moveBox is a form for typed moves. submit resolves to whether the text was taken.
export function moveBox(submit) {
  const box = h("input", { id: "move", type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 200, "aria-label": "Type a move" });
  async function onsubmit(event) {
    event.preventDefault();
    if (await submit(box.value)) box.value = "";
    else box.select();
  }
  const suggest = ([choice]) => { box.placeholder = choice ? `Or type: ${choice.name.replace(/^throw at .* m\/s/, "55 6.5")}` : ""; };
  return { suggest, element: h("form", { class: "row typing", onsubmit }, box, h("button", {}, "Move")) };
}
