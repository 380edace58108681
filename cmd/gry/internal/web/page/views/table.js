import { explain, get, post } from "../api.js";
import { sentence } from "../dom.js";
import { pause, settings } from "./settings.js";

// openTable follows a game that the server holds, and asks for the agents' actions
// at the chosen pace. It calls changed, with whether a step was made or taken back.
export async function openTable(id, signal, changed) {
  const path = `tables/${encodeURIComponent(id)}`, query = () => ({ thoughts: settings.thoughts });
  const table = { view: await get(path, query()), problem: "", busy: false, paused: false };
  let timer, queue = Promise.resolve(), thinking;

  // Requests go in order, so that no older view replaces a newer one. If an
  // automatic one fails, the game pauses rather than try for ever.
  function request(ask, automatic) {
    clearTimeout(timer);
    table.busy = true;
    changed(null);
    const before = queue, mine = queue = (async () => {
      await before;
      const steps = table.view.steps;
      try {
        table.view = await ask();
        table.problem = table.view.slip ? sentence(table.view.slip) : "";
      } catch (error) {
        if (error.name === "AbortError") return;
        table.problem = explain(error);
        table.paused ||= Boolean(automatic);
      }
      table.busy = mine !== queue;
      if (!table.busy) schedule();
      try {
        changed(table.view.steps !== steps);
      } catch (error) {
        reportError(error);
      }
    })();
    return mine;
  }

  const send = (deed, order, automatic) => request(() => {
    thinking = deed === "advance" || deed === "advise" ? new AbortController() : null;
    return post(`${path}/${deed}`, { steps: table.view.steps, ...order }, query(), thinking?.signal);
  }, automatic);

  function schedule() {
    const { ending, legal } = table.view;
    clearTimeout(timer);
    if (signal.aborted || table.paused || table.busy || ending) return;
    if (legal.length === 0) timer = setTimeout(send, pause(), "advance", {}, true);
    else if (settings.onlyMoves && legal.length === 1) timer = setTimeout(send, pause(), "play", { action: legal[0].action }, true);
  }

  signal.addEventListener("abort", () => { clearTimeout(timer); thinking?.abort(); });
  schedule();
  return Object.assign(table, {
    schedule,
    refresh: () => request(() => get(path, query())),
    advise: () => table.busy || table.view.legal.length === 0 || send("advise"),
    move(order) {
      if (table.busy) return;
      table.paused = false;
      return send("play", order);
    },
    async undo() {
      thinking?.abort();
      table.paused = false;
      await request(() => table.view.can_undo ? post(`${path}/undo`, {}, query()) : get(path, query()));
      if (table.view.legal.length > 0) clearTimeout(timer); // or a forced move would be played again at once
    },
    setPaused(paused) {
      table.paused = paused;
      schedule();
      changed(false);
    },
    step() {
      table.paused = true;
      if (!table.busy) send("advance");
    },
  });
}
