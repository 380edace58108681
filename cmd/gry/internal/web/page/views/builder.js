import { explain, get, newest, withQuery } from "../api.js";
import { button, fill, h, problemLine, sentence } from "../dom.js";
import { drawScene } from "../draw/scene.js";
import { optionsForm } from "./options.js";
import { picker } from "./picker.js";

export async function builder({ root, query, signal, remember }) {
  let draft = query.get("name") ?? "warcaby", valid = false, edits = Promise.resolve();
  const problem = problemLine(), form = optionsForm(edit);
  // A click waits for the edits, since it may be what ends the typing of an option.
  const isValid = () => edits.then(() => valid);
  const name = copyable("The game's name", "canonical", isValid), command = copyable("Train an agent on it", "command", isValid);
  const preview = h("div", { class: "stage preview" }), sentences = h("ul", { class: "sentences" });
  const result = h("div", { class: "stack outcome", hidden: true },
    h("section", { class: "card stack" }, name.element, command.element, h("div", {}, button("Play these rules", play, { id: "play-rules", class: "primary" }))),
    preview,
    h("details", { class: "card", open: innerWidth > 900 }, h("summary", {}, "The rules in plain words"), sentences));
  const fail = error => { valid = false; problem.textContent = explain(error); };
  const look = newest(name => get("rules", { name }), show, fail);
  const names = await picker(draft, text => { edits = look(draft = text); }, signal);

  // Edits go one after another, for each builds on the name that the last has made.
  function edit(key, value) {
    edits = edits.then(async () => {
      const edited = draft, answer = await get("rules", { name: edited, key, value });
      if (draft !== edited) return; // another name was picked or typed meanwhile
      names.set(draft = answer.draft);
      show(answer);
    }).catch(fail);
  }

  async function play() {
    if (await isValid()) location.hash = withQuery("#/", { game: draft });
  }

  function show(rules) {
    valid = !rules.problem;
    remember({ name: rules.draft });
    problem.textContent = rules.problem ? sentence(rules.problem) : "";
    result.classList.toggle("stale", !valid);
    result.inert = !valid;
    form.show(rules);
    result.hidden &&= !valid;
    if (!valid) return;
    name.set(rules.name);
    command.set(rules.train, rules.train_note);
    fill(preview, drawScene(rules.start));
    fill(sentences, rules.sentences.map(text => h("li", {}, text)));
  }

  fill(root, h("h1", {}, "House rules"), h("div", { class: "card naming" }, names.element, problem),
    h("div", { class: "split even" }, h("section", { class: "card" }, h("h2", {}, "Options"), form.element), result));
  await look(draft);
}

function copyable(title, id, isValid) {
  const code = h("code", { id }), note = h("p", { class: "note" });
  const copy = button("Copy", async () => {
    if (!await isValid()) {
      copy.textContent = "Not copied";
      return;
    }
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
