import { get } from "../api.js";

export const pageSize = 50;

// searchOf pages through the episodes that pass a filter. The server searches for a moment at a time, and
// keeps nothing; so this remembers how many matches lie before each place at which it stopped.
export function searchOf(path, filter) {
  const marks = [{ from: 0, before: 0 }], damage = new Set();
  const search = { filtered: Object.values(filter).some(Boolean), about: null, done: false, damage };

  // Unfiltered, an episode's number is its place in the list, and nothing needs counting.
  const direct = () => !search.filtered && search.about?.episodes !== null;

  search.total = () => direct() ? search.about.episodes : marks.at(-1).before;
  search.searched = () => marks.at(-1).from;

  async function ask(mark, skip, limit) {
    const answer = await get("episodes", { path, ...filter, from: mark.from, skip, limit });
    search.about = answer;
    answer.damage.forEach(message => damage.add(message));
    return [answer, { from: answer.next, before: mark.before + answer.matches }];
  }

  search.outdated = async () => {
    const now = await get("episodes", { path, from: search.about.episodes ?? search.searched(), limit: 1 });
    return ["episodes", "unfinished", "live"].some(key => now[key] !== search.about[key]);
  };

  async function* directly(first) {
    const rows = [];
    for (let from = first, done = false; !done;) {
      const [answer] = await ask({ from }, 0, first + pageSize - from);
      if (!direct()) return;
      rows.push(...answer.rows.filter(row => row.episode < first + pageSize));
      from = answer.next;
      search.done = done = answer.done || from >= first + pageSize;
      yield rows;
    }
  }

  async function* counting(first) {
    const rows = [];
    for (let mark = marks.findLast(({ before }) => before <= first), done = false; !done;) {
      const full = rows.length === pageSize;
      if (full && search.done && search.searched() >= search.about.episodes) return;
      const [answer, next] = await ask(full ? marks.at(-1) : mark, Math.max(0, first - mark.before), pageSize - rows.length);
      if (next.from > marks.at(-1).from || answer.done) search.done = answer.done;
      if (next.from > marks.at(-1).from) marks.push(next);
      rows.push(...answer.rows);
      [mark, done] = [next, answer.done];
      yield rows;
    }
  }

  // page yields a page's rows so far after each answer, until the count is whole too. Stopping it stops the search.
  search.page = async function* (number) {
    if (direct()) yield* directly((number - 1) * pageSize);
    if (!direct()) yield* counting((number - 1) * pageSize);
  };

  return search;
}
