// Elements are built from values, never from markup, so a user's text stays text.

function build(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "vars") Object.entries(value).forEach(([name, text]) => element.style.setProperty(`--${name}`, text));
    else if (key === "class") element.setAttribute(key, [value].flat().filter(Boolean).join(" "));
    else element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = children => children.flat(Infinity).filter(child => child !== undefined && child !== null && child !== false && child !== "");

export const h = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// fill replaces an element's children. The focus stays on the one with the same data-key.
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...present(children));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const button = (label, onclick, attributes) => h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

export const checkbox = (label, checked, change, id) =>
  h("label", { class: "check" }, h("input", { id, type: "checkbox", checked, onchange: event => change(event.target.checked) }), label);

// select takes options as values, or as pairs of a value and its label.
export function select(options, chosen, change, attributes) {
  const items = options.map(option => Array.isArray(option) ? option : [option, option]);
  return h("select", { onchange: event => change(event.target.value), ...attributes },
    items.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

export const field = (label, control, attributes) => h("label", { class: "field", ...attributes }, h("span", {}, label), control);

export const problemLine = () => h("p", { class: "problem", role: "alert" });

// sentence leaves a first word as it is where that may be a name, such as a folder's.
export const sentence = text => text.replace(/^(there|it|this|that) |^[a-z]+\b(?![/.:_=-]| is\b)/, word => word[0].toUpperCase() + word.slice(1)).replace(/([^.?])$/, "$1.");

export const grouped = count => count.toLocaleString("en");

export const signed = (value, fewestDigits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: fewestDigits, maximumFractionDigits: 2, signDisplay: "exceptZero" }).replace("-", "−");

export function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const capital = text => text[0].toUpperCase() + text.slice(1);

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
