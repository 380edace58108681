import { checkServer, explain, withQuery } from "./api.js";
import { h } from "./dom.js";
import { analysis } from "./views/analysis.js";
import { builder } from "./views/builder.js";
import { compare } from "./views/compare.js";
import { dataset } from "./views/dataset.js";
import { game } from "./views/game.js";
import { library } from "./views/library.js";
import { replay } from "./views/replay.js";
import { league, runReport } from "./views/reports.js";
import { run } from "./views/run.js";
import { settings } from "./views/settings.js";
import { setup } from "./views/setup.js";

const routes = new Map([
  ["", { section: "play", title: "Play", open: setup, resumes: true }],
  ["game", { section: "play", title: "Game", open: game }],
  ["rules", { section: "rules", title: "House rules", open: builder, resumes: true }],
  ["analysis", { section: "analysis", title: "Analysis", open: analysis, resumes: true }],
  ["library", { section: "library", title: "Library", open: library }],
  ["replay", { section: "library", title: "Replay", open: replay }],
  ["run", { section: "library", title: "Training", open: run }],
  ["dataset", { section: "library", title: "Dataset", open: dataset }],
  ["compare", { section: "library", title: "Runs compared", open: compare }],
  ["report", { section: "library", title: "Report", open: runReport }],
  ["league", { section: "library", title: "League", open: league }],
]);

let leave, shown;

// A view gets its root element, the address's query, a signal that ends when
// it is left, and a way to keep the address up to date. Without a query, one
// that resumes gets the last that it had.
async function show() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const route = routes.get(path) ?? routes.get("");
  const main = document.querySelector("main"), root = h("div", { class: "view" });
  if (leave) main.focus();
  leave?.abort();
  const { signal } = leave = new AbortController();
  let address = location.hash;
  shown = route;
  function remember(values) {
    // The click that leaves a form may also end an edit, whose answer comes later.
    if (route.resumes && (!signal.aborted || route !== shown)) settings.queries[route.section] = withQuery("", values);
    if (signal.aborted || location.hash !== address) return; // a link changes the address before hashchange tells of it
    history.replaceState(null, "", withQuery(`#/${path}`, values));
    address = location.hash;
  }
  document.title = `${route.title} · gry`;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.dataset.section === route.section ? "page" : null;
  main.replaceChildren(root);
  scrollTo(0, 0);
  try {
    await route.open({ root, query: new URLSearchParams(query || route.resumes && settings.queries[route.section] || ""), signal, remember });
  } catch (error) {
    root.replaceChildren(h("p", { class: "problem", role: "alert" }, explain(error)),
      route.section === "library" ? h("a", { href: "#/library" }, "Back to the library") : h("a", { href: "#/" }, "Start a new game"));
  }
}

addEventListener("hashchange", show);
addEventListener("focus", checkServer);
show();
