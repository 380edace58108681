import { button, fill, h, select, sentence } from "../dom.js";

// optionsForm shows a game's options, and calls edit with a key and its new text.
// Its rows are updated in place, so that an answer never takes a control from under the pointer.
export function optionsForm(edit) {
  const element = h("div");
  let rows = [], shape;

  function show(rules) {
    const options = rules.options ?? [], next = JSON.stringify(options.map(({ key, help }) => [key, help]));
    if (next !== shape) {
      shape = next;
      rows = options.map(option => row(option, text => edit(option.key, text)));
      fill(element, rows.map(row => row.element), rows.length === 0 && h("p", { class: "note" }, "They appear once the name is that of a game."));
    }
    rows.forEach((row, i) => row.show(options[i], rules));
  }

  return { element, show };
}

function row({ key, kind, choices, help }, set) {
  const id = `option-${key}`, attributes = { id, "data-key": id, "aria-describedby": `${id}-help` };
  const control = (controls[kind] ?? textBox)(key, choices, set, attributes), remark = h("strong");
  const reset = button("Reset", () => { control.element.focus(); set(""); }, { class: "quiet", "aria-label": `Reset ${key}` });
  const element = h("div", { class: "option" }, h("label", { for: id }, key), h("div", { class: "row" }, control.element, reset),
    h("p", { class: "note", id: `${id}-help` }, help, " ", remark));

  function show(option, rules) {
    const given = rules.given[key], fault = rules.faults?.[key];
    control.show(given ?? option.value, option.value);
    reset.classList.toggle("idle", given === undefined);
    element.classList.toggle("changed", given !== undefined);
    element.classList.toggle("wrong", Boolean(fault));
    remark.textContent = fault ? sentence(fault) : rules.remarks?.[key] ?? "";
  }

  return { element, show };
}

function choiceList(_, choices, set, attributes) {
  const element = select(choices, choices[0], set, attributes);
  return { element, show: (value, resolved) => { element.value = choices.includes(value) ? value : resolved; } };
}

function textBox(_, __, set, attributes) {
  const element = h("input", { type: "text", autocapitalize: "off", spellcheck: "false", onchange: () => set(element.value), ...attributes });
  function show(value) {
    const beingTyped = element === document.activeElement && element.value !== element.defaultValue && value === element.defaultValue;
    if (!beingTyped) element.value = element.defaultValue = value;
  }
  return { element, show };
}

// orderedList adds an item at the end, since the order may matter.
function orderedList(key, choices, set, attributes) {
  let items = [];
  const chips = choices.map(choice => button(choice, () => {
    items = items.includes(choice) ? items.filter(item => item !== choice) : [...items, choice];
    set(items.join("/") || "none");
  }, { "data-key": `${key} ${choice}` }));
  function show(value) {
    items = value.split("/").filter(item => choices.includes(item));
    choices.forEach((choice, i) => {
      chips[i].ariaPressed = String(items.includes(choice));
      chips[i].textContent = items.length > 1 && items.includes(choice) ? `${items.indexOf(choice) + 1}. ${choice}` : choice;
    });
  }
  return { show, element: h("div", { class: "chips", role: "group", tabindex: -1, "aria-label": key, ...attributes }, chips) };
}

const controls = { choice: choiceList, bool: choiceList, list: orderedList };
