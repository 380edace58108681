import { explain, post } from "../api.js";
import { field, fill, h, problemLine, select, sentence } from "../dom.js";
import { occasion, pairing } from "./panels.js";

const maxBytes = 28_000;

// A bare FEN ends at a quote, or at a line's end unless it is wrapped there.
const bareFEN = /^[\s"'“”‘’`]*(?:fen\b[\s:="'“”‘’`]*)?([wb]\s*:\s*[wb](?:[,:]\s*|[^"'“”‘’`\n])*)["'“”‘’`]*/i;

// pasteCard reads a FEN, or the games of a PDN text, under the rules that game returns. use takes a record, and may refuse it.
export function pasteCard(game, use) {
  const box = h("textarea", { id: "pasted", rows: 4, spellcheck: "false", autocapitalize: "off", placeholder: "W:WK29,K30:BK1\n\n1. 11-15 23-19 2. 8-11 22-17" });
  const problem = problemLine(), found = h("div", { class: "stack" });
  const fail = error => { problem.textContent = explain(error); };

  async function read() {
    const pdn = box.value.replace(bareFEN, (_, fen) => `[FEN "${fen.replace(/\s+/g, " ").trim()}"]`);
    if (new Blob([JSON.stringify(pdn)]).size > maxBytes) {
      problem.textContent = "That is more than 28 kB. Paste fewer games, or read the file with gry import and open it in the Library.";
      return;
    }
    const { games, warnings } = await post("pdn/parse", { game: game(), pdn });
    const titles = games.map((record, i) => [String(i), [i + 1, pairing(record), ...occasion(record)].filter(Boolean).join(" · ")]);
    fill(found, games.length > 1 && field(`${games.length} games`, select(titles, "0", i => use(games[i]).catch(fail), { id: "pasted-game" })),
      h("div", { class: "stack warnings" }, warnings.map(text => h("p", { class: "warning" }, sentence(text)))));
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
