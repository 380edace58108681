import { explain, get, withQuery } from "../api.js";
import { button, field, fill, grouped, h, problemLine, select, sentence, signed } from "../dom.js";
import { token } from "../draw/seats.js";
import { counted, datasetGame, datasetState, facts, titleOf } from "./facts.js";
import { keepRefreshing, onChange } from "./refresh.js";
import { pageSize, searchOf } from "./search.js";

const typingPause = 120, refreshPause = 3000;

const filterKeys = ["search", "player", "seat", "result", "end", "min_length", "max_length"];

const endings = new Map([
  ["terminated", "By the rules"], ["truncated", "Cut off"], ["resigned", "Resigned"], ["agreed", "By agreement"], ["forfeited", "Forfeited"],
  ["adjudicated", "Adjudicated"], ["recorded", "Result only"], ["unfinished", "Not finished"],
]);

const results = [["win", "Win"], ["draw", "Draw"], ["loss", "Loss"], ["truncated", "Undecided"]];

const wholeNumber = text => /^\d{1,15}$/.test(text ?? "") ? Number(text) : null;

// The address holds the filter and the page, and the episode that was last opened, to which Back returns.
export async function dataset({ root, query, signal, remember }) {
  const path = query.get("path"), filter = Object.fromEntries(filterKeys.map(key => [key, query.get(key) || null]));
  const problem = problemLine(), stale = problemLine(), about = h("div"), list = h("div"), foot = h("div", { class: "row pager" });
  const count = h("span", { id: "count", role: "status" }), progress = h("progress", { "aria-label": "Searched so far" });
  const halt = button("Stop", stop), resume = button("Search on", () => go(page));
  const clear = button("Clear", clearFilter, { class: "quiet" }), form = h("div", { class: "filters", role: "search" });
  let search = searchOf(path, { ...filter }), opened = wholeNumber(query.get("episode")), rows = [], loading = null, typing;
  let page = wholeNumber(query.get("page")) || (opened && !search.filtered ? Math.floor(opened / pageSize) + 1 : 1);

  const keep = () => remember({ path, ...filter, page: page > 1 ? page : null, episode: opened });
  const pages = () => Math.max(1, Math.ceil(search.total() / pageSize));

  // load follows the search until it ends, or until another load or Stop takes its place.
  async function load(quietly) {
    const mine = loading = {};
    try {
      for await (const found of search.page(page)) {
        if (loading !== mine || signal.aborted) return;
        if (!quietly || found.length >= rows.length) rows = found;
        draw(quietly);
      }
    } catch (error) {
      if (loading !== mine) return;
      loading = null;
      if (search.about) draw();
      else progress.hidden = halt.hidden = true;
      throw error;
    }
    if (loading !== mine) return;
    loading = null;
    if (page <= pages()) return draw();
    page = pages();
    keep();
    await load();
  }

  function go(to) {
    [page, opened, problem.textContent] = [Math.max(1, to), null, ""];
    keep();
    list.classList.add("waiting");
    load().catch(error => { problem.textContent = explain(error); });
  }

  function stop() {
    if (!search.about) return;
    loading = null;
    draw();
  }

  // follow keeps up with a dataset that is being written.
  async function follow() {
    const idle = () => search.about?.unfinished && search.done && !loading;
    if (idle() && await search.outdated() && idle()) await load(true);
  }

  function setFilter(key, value, pause = 0) {
    filter[key] = value.trim() || null;
    clearTimeout(typing);
    typing = setTimeout(() => {
      search = searchOf(path, { ...filter });
      if (!signal.aborted) go(1);
    }, pause);
  }

  function clearFilter() {
    for (const control of form.querySelectorAll("input, select")) setFilter(control.id, control.value = "");
    form.querySelector("input").focus();
  }

  const showAbout = onChange(([{ game, preset, episodes, unfinished, live, unknown }, damage]) => fill(about,
    h("p", { id: "summary", class: "note" }, facts(datasetGame({ game, preset }), episodes !== null && counted(episodes, "episode"), unfinished && datasetState({ live }))),
    unknown && h("p", { class: "note" }, unknown),
    damage.map(message => h("p", { class: "problem" }, `${sentence(message)} Episodes are missing from the list.`))));

  const showRows = onChange(([rows, opened]) => fill(list, rows.length > 0 && table(rows, path, opened, open)));

  const showPager = onChange(([page, pages, whole]) => fill(foot, (pages > 1 || page > 1) && pager(page, pages, whole, to => {
    go(to);
    if (form.getBoundingClientRect().top < 0) count.scrollIntoView();
  })));

  function open(episode) {
    opened = episode;
    keep();
  }

  function draw(quietly) {
    const { game, preset, episodes, unfinished, live, unknown } = search.about, searching = Boolean(loading) && !search.done && !quietly;
    if (form.childElementCount === 0) begin(search.about);
    showAbout([{ game, preset, episodes, unfinished, live, unknown }, [...search.damage]]);
    showRows([rows, opened]);
    showPager([page, pages(), search.done]);
    list.classList.remove("waiting");
    count.textContent = countText(search, Boolean(loading));
    [progress.hidden, halt.hidden, resume.hidden, clear.hidden] = [!searching, !searching, Boolean(loading) || search.done, !search.filtered];
    if (episodes) progress.value = search.searched() / episodes;
    root.dataset.page = loading ? "" : page;
    const last = opened !== null && document.activeElement.matches("main, body") && list.querySelector(".opened a");
    if (last) last.focus({ preventScroll: true });
    if (last && !quietly) last.scrollIntoView({ block: "center" });
  }

  // begin waits for the first answer, which tells the seats.
  function begin({ players, colors }) {
    const box = (key, attributes) => h("input", { id: key, value: filter[key], autocomplete: "off", oninput: event => setFilter(key, event.target.value, typingPause), ...attributes });
    const choice = (key, options) => select([["", "Any"], ...options], filter[key], value => setFilter(key, value), { id: key });
    const seats = Array.from({ length: players }, (_, seat) => [`${seat}`, `Seat ${seat}`]);
    fill(form,
      field("Search players and tags", box("search", { type: "search", placeholder: "Names, event, year, round 5" }), { class: "field searching" }),
      field("Player", box("player", { type: "search" })),
      players > 1 && field("Playing as", choice("seat", colors ? [["white", "White"], ["black", "Black"], ...seats] : seats)),
      field("Their result", choice("result", results)),
      field("Ending", choice("end", [...endings])),
      field("Steps, from", box("min_length", { type: "number", min: 0 }), { class: "field length" }),
      field("to", box("max_length", { type: "number", min: 0 }), { class: "field length" }));
    fill(root, h("h1", { class: "tight" }, titleOf(path)), about,
      h("div", { class: "stack listing" }, h("section", { class: "card" }, form), problem, stale, h("div", { class: "row counting" }, count, progress, halt, resume, clear), list, foot));
    if (opened === null && matchMedia("(pointer: fine)").matches) form.querySelector("input").focus();
  }

  await load().catch(async error => {
    if (form.childElementCount === 0) begin(await get("episodes", { path, limit: 1 })); // so that a refused filter can be corrected
    problem.textContent = explain(error);
  });
  keepRefreshing(follow, refreshPause, signal, stale);
}

function countText({ about: { episodes }, filtered, done, total, searched }, loading) {
  if (!filtered) return total() === 0 && done ? "It holds no episode yet." : counted(total(), "episode");
  const found = total() === 0 ? "No episode matches" : `${counted(total(), "episode")} ${total() === 1 ? "matches" : "match"}`;
  if (done) return `${found}.`;
  return `${found} among the first ${grouped(searched())}${episodes ? ` of ${grouped(episodes)}` : ""}${loading ? "…" : "."}`;
}

function pager(page, pages, whole, go) {
  const jump = ({ target }) => go(target.value = Math.max(1, Math.min(wholeNumber(target.value) ?? page, whole ? pages : Infinity)));
  const step = (label, to, off) => button(label, () => off || go(to), { "aria-disabled": off && "true" });
  return [
    step("First", 1, page === 1), step("Previous", page - 1, page === 1),
    h("label", { class: "field inline" }, "Page",
      h("input", { id: "page", type: "number", "data-key": "page", min: 1, value: page, onchange: jump }),
      `of ${grouped(pages)}${whole ? "" : "+"}`),
    step("Next", page + 1, whole && page >= pages), step("Last", pages, !whole || page >= pages),
  ];
}

function table(rows, path, opened, open) {
  const tagged = rows.some(row => row.tags.length > 0);
  return h("table", { class: ["card", "episodes"] },
    h("thead", {}, h("tr", {}, ["Episode", "Players", tagged && "Tags", "Result", "Ending", "Steps"].map(title => title && h("th", { scope: "col" }, title)))),
    h("tbody", {}, rows.map(row => h("tr", { class: row.episode === opened && "opened" },
      h("th", { scope: "row" }, h("a", {
        "data-key": `episode ${row.episode}`, "aria-label": `Replay episode ${row.episode}`, href: withQuery("#/replay", { path, episode: row.episode }), onclick: () => open(row.episode),
      }, row.episode)),
      h("td", { class: "players" }, row.seats.map((name, seat) =>
        h("span", { class: row.results[seat] === "win" && "winner" }, token(seat, { scene: row }), h("bdi", {}, name || `Seat ${seat}`)))),
      tagged && h("td", { class: "tagged note" }, facts(row.tags.map(tagText))),
      h("td", { class: "result" }, resultText(row)),
      h("td", { class: "ending note" }, row.rule ?? [endings.get(row.end), row.reason].filter(Boolean).join(": ")),
      h("td", { class: "length" }, grouped(row.length), h("span", {}, row.length === 1 ? " step" : " steps"))))));
}

const tagText = ([key, value]) => h("bdi", { title: key }, /^(event|date)$/i.test(key) ? value.replace(/([./-]\?\?)+$/, "") : `${key} ${value}`);

function resultText({ results, returns, colors }) {
  const winners = results.flatMap((result, seat) => result === "win" ? [seat] : []);
  if (results.length === 1) return `Return ${signed(returns[0])}`;
  if (winners.length === 0) return { truncated: "Undecided", draw: "Draw", loss: "All lose" }[results[0]];
  if (winners.length > 1) return winners.length === results.length ? "All win" : `Seats ${winners.join(", ")} win`;
  return colors ? `${colors[winners[0]] === "white" ? "White" : "Black"} wins` : `Seat ${winners[0]} wins`;
}
