import { get } from "../api.js";
import { button, field, fill, h } from "../dom.js";
import { settings } from "./settings.js";

const maxDrafts = 12;

const plain = name => name.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ł", "l").replace(/[-_\s]+/g, " ").trim();

const forget = draft => { settings.drafts = settings.drafts.filter(other => other !== draft); };

// picker offers the presets, of one family if it is named, and a box for any name. Both call choose.
// A name that is no preset is kept as a draft when another is picked, or if it was edited, when the view is left.
export async function picker(name, choose, signal, only) {
  const families = (await get("catalog")).families.filter(family => !only || family.name === only);
  const presets = families.flatMap(family => family.presets);
  const summary = h("p", { class: "note" }), drafts = h("div", { class: "drafts" });
  const box = h("input", {
    id: "name", type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 4096,
    oninput: () => { follow(); choose(box.value); },
  });
  const list = h("select", { id: "preset", onchange: () => pick(list.value) },
    h("option", { value: "", disabled: true }, "as typed"),
    families.map(family => h("optgroup", { label: family.name }, family.presets.map(preset => h("option", { value: preset.name }, preset.name)))));

  const presetOf = text => presets.find(preset => [preset.name, ...preset.aliases ?? []].map(plain).includes(plain(text)));

  function follow() {
    const preset = presetOf(box.value.split(":")[0]);
    list.value = preset?.name ?? "";
    summary.textContent = preset?.summary ?? "";
    const others = settings.drafts.filter(draft => draft !== box.value && (!only || presetOf(draft.split(":")[0])));
    fill(drafts, others.length > 0 && h("span", { class: "note" }, "Your drafts"), others.map(draft => h("span", { class: "draft" },
      button(draft, () => pick(draft), { title: draft }),
      button("×", () => { forget(draft); follow(); }, { "aria-label": `Forget ${draft}`, "data-key": `forget ${draft}` }))));
  }

  function keep() {
    if (box.value.trim() === "" || presetOf(box.value)) return;
    forget(box.value);
    settings.drafts = [box.value, ...settings.drafts].slice(0, maxDrafts);
  }

  function pick(text) {
    keep();
    set(text);
    choose(text);
  }

  function set(text) {
    if (box.value !== text) box.value = text;
    follow();
  }

  set(name);
  signal.addEventListener("abort", () => box.value !== name && keep());
  return { set, element: h("div", {}, h("div", { class: "row" }, field("Game", list), field("Name, with any options", box, { class: "field wide" })), summary, drafts) };
}
