import { explain, get, newest, withQuery } from "../api.js";
import { button, fill, h, problemLine, select, sentence } from "../dom.js";
import { drawScene } from "../draw/scene.js";
import { picker } from "./picker.js";

export async function builder({ root, query, remember }) {
  let draft = query.get("name") ?? "warcaby", options = [], valid = false, edits = Promise.resolve();
  const problem = problemLine(), form = h("div", { class: "options" });
  const name = copyable("The game's name", "canonical", () => edits), command = copyable("Train an agent on it", "command", () => edits);
  const preview = h("div", { class: "stage preview" }), sentences = h("ul", { class: "sentences" });
  const result = h("div", { class: "stack outcome" },
    h("section", { class: "card stack" }, name.element, command.element, h("div", {}, button("Play these rules", play, { id: "play-rules", class: "primary" }))),
    preview,
    h("details", { class: "card", open: innerWidth > 900 }, h("summary", {}, "The rules in plain words"), sentences));
  const fail = error => { problem.textContent = explain(error); };
  const look = newest(name => get("rules", { name }), show, fail);
  const names = await picker(draft, text => { draft = text; look(text); });

  // Edits go one after another, for each builds on the name that the last has made.
  function edit(key, value) {
    edits = edits.then(async () => {
      const answer = await get("rules", { name: draft, key, value });
      names.set(draft = answer.draft);
      show(answer);
    }).catch(fail);
  }

  async function play() {
    await edits;
    if (valid) location.hash = withQuery("#/", { game: draft });
  }

  function show(rules) {
    valid = !rules.problem;
    remember({ name: rules.draft });
    problem.textContent = rules.problem ? sentence(rules.problem) : "";
    result.classList.toggle("stale", !valid);
    result.inert = !valid;
    options = rules.options ?? options;
    const typing = form.contains(document.activeElement) && document.activeElement.matches("input[type=text]") && document.activeElement;
    const typed = typing && typing.value !== typing.defaultValue && [typing.dataset.key, typing.value];
    fill(form, options.map(option => optionRow(option, rules, edit)));
    if (typed && document.activeElement.dataset.key === typed[0]) document.activeElement.value = typed[1];
    if (!valid) return;
    name.set(rules.name);
    command.set(rules.train, rules.train_note);
    fill(preview, drawScene(rules.start));
    fill(sentences, rules.sentences.map(text => h("li", {}, text)));
  }

  fill(root, h("h1", {}, "House rules"), h("div", { class: "card naming" }, names.element, problem),
    h("div", { class: "split even" }, h("section", { class: "card" }, h("h2", {}, "Options"), form), result));
  await look(draft);
}

// A click first waits until settled, for it may be what ends the typing of an option.
function copyable(title, id, settled) {
  const code = h("code", { id }), note = h("p", { class: "note" });
  const copy = button("Copy", async () => {
    await settled();
    getSelection().selectAllChildren(code);
    const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
    copy.textContent = copied ? "Copied" : "Selected";
  }, { "aria-label": `Copy: ${title}` });
  const line = h("div", { class: "copyable" }, code, copy);
  function set(text, instead) {
    code.textContent = text ?? "";
    note.textContent = instead ?? "";
    line.hidden = !text;
    copy.textContent = "Copy";
  }
  return { set, element: h("div", {}, h("h2", {}, title), line, note) };
}

function optionRow(option, rules, edit) {
  const given = rules.given[option.key], value = given ?? option.value, id = `option-${option.key}`;
  const idle = !rules.problem && option.choices?.includes(given) && option.kind !== "list" && given !== option.value;
  return h("div", { class: ["option", given !== undefined && "changed"] },
    h("label", { for: id }, option.key),
    h("div", { class: "row" },
      control(option, value, text => edit(option.key, text), { id, "data-key": id, "aria-describedby": `${id}-help` }),
      given !== undefined && button("Reset", () => { document.getElementById(id).focus(); edit(option.key, ""); }, { class: "quiet", "aria-label": `Reset ${option.key}` })),
    h("p", { class: "note", id: `${id}-help` }, option.help, idle && h("strong", {}, " This makes no difference under the other rules.")));
}

function control(option, value, set, attributes) {
  switch (option.kind) {
    case "choice":
    case "bool":
      return select(option.choices, option.choices.includes(value) ? value : option.value, set, attributes);
    case "list":
      return orderedList(option, value, set, attributes);
    default:
      return h("input", { type: "text", value, autocapitalize: "off", spellcheck: "false", onchange: event => set(event.target.value), ...attributes });
  }
}

// orderedList adds an item at the end, since the order may matter.
function orderedList(option, value, set, attributes) {
  const items = value.split("/").filter(item => option.choices.includes(item));
  const toggle = choice => set((items.includes(choice) ? items.filter(item => item !== choice) : [...items, choice]).join("/") || "none");
  return h("div", { class: "chips", role: "group", tabindex: -1, "aria-label": option.key, ...attributes }, option.choices.map(choice =>
    button(items.length > 1 && items.includes(choice) ? `${items.indexOf(choice) + 1}. ${choice}` : choice, () => toggle(choice),
      { "data-key": `${option.key} ${choice}`, "aria-pressed": String(items.includes(choice)) })));
}
