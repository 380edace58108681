import { explain, post } from "../api.js";
import { field, fill, h, problemLine, select, sentence } from "../dom.js";
import { occasion, pairing } from "./panels.js";

const looksLikeFEN = /^\s*(?:fen\b\s*)?["']?([wb]\s*:.*)$/is, maxBytes = 28_000;

// pasteCard reads a FEN, or the games of a PDN text, under the rules that game returns. use takes a record, and may refuse it.
export function pasteCard(game, use) {
  const box = h("textarea", { id: "pasted", rows: 4, spellcheck: "false", autocapitalize: "off", placeholder: "W:WK29,K30:BK1\n\n1. 11-15 23-19 2. 8-11 22-17" });
  const problem = problemLine(), found = h("div", { class: "stack" });
  const fail = error => { problem.textContent = explain(error); };

  async function read() {
    const fen = box.value.match(looksLikeFEN)?.[1].trim();
    if (fen) return use({ game: game(), fen }, true);
    if (new Blob([JSON.stringify(box.value)]).size > maxBytes) {
      problem.textContent = "That is more than 28 kB. Paste fewer games, or read the file with gry import and open it in the Library.";
      return;
    }
    const { games, warnings } = await post("pdn/parse", { game: game(), pdn: box.value });
    const titles = games.map((record, i) => [String(i), [i + 1, pairing(record), ...occasion(record)].filter(Boolean).join(" · ")]);
    fill(found, games.length > 1 && field(`${games.length} games`, select(titles, "0", i => use(games[i]).catch(fail), { id: "pasted-game" })),
      warnings.map(text => h("p", { class: "warning" }, sentence(text))));
    await use(games[0], games.length === 1 && warnings.length === 0);
  }

  function onsubmit(event) {
    event.preventDefault();
    problem.textContent = "";
    fill(found);
    read().catch(fail);
  }

  return h("form", { class: "card stack", hidden: true, onsubmit }, field("A position as FEN, or games as PDN", box), h("div", {}, h("button", { id: "load", class: "primary" }, "Load")), problem, found);
}
