import { explain, get, post } from "../api.js";
import { sentence } from "../dom.js";
import { pause, settings } from "./settings.js";

// openSession follows a game that the server holds, and asks for the agents' actions
// at the chosen pace. It calls changed, with whether a step was made or taken back.
export async function openSession(id, signal, changed) {
  const path = `tables/${encodeURIComponent(id)}`, query = () => ({ thoughts: settings.analysis });
  const session = { view: await get(path, query()), problem: "", busy: false, paused: false };
  let timer, queue = Promise.resolve(), pending, skipping = false;

  // Requests go in order, so that no older view replaces a newer one. If an
  // automatic one fails, the game pauses rather than try for ever.
  function request(ask, automatic) {
    clearTimeout(timer);
    session.busy = true;
    changed(null);
    const before = queue, mine = queue = (async () => {
      await before;
      const steps = session.view.steps;
      try {
        session.view = await ask();
        session.problem = session.view.slip ? sentence(session.view.slip) : "";
      } catch (error) {
        if (error.name === "AbortError") return;
        session.problem = explain(error);
        session.paused ||= Boolean(automatic);
      }
      session.busy = mine !== queue;
      if (!session.busy) schedule();
      try {
        changed(session.view.steps !== steps);
      } catch (error) {
        reportError(error);
      }
    })();
    return mine;
  }

  const send = (command, body, automatic) => request(() => {
    pending = command !== "play" ? new AbortController() : null;
    return post(`${path}/${command}`, { steps: session.view.steps, ...body }, query(), pending?.signal);
  }, automatic);

  function schedule() {
    const { ending, legal } = session.view;
    clearTimeout(timer);
    skipping &&= !session.paused && !ending && legal.length === 0;
    if (signal.aborted || session.paused || session.busy || ending) return;
    if (skipping) timer = setTimeout(send, 0, "skip", {}, true);
    else if (legal.length === 0) timer = setTimeout(send, pause(), "advance", {}, true);
    else if (settings.onlyMoves && legal.length === 1) timer = setTimeout(send, pause(), "play", { action: legal[0].action }, true);
  }

  signal.addEventListener("abort", () => { clearTimeout(timer); pending?.abort(); });
  schedule();
  return Object.assign(session, {
    schedule,
    refresh: () => request(() => get(path, query())),
    hint: () => session.busy || session.view.legal.length === 0 || send("advise"),
    move(body) {
      if (session.busy) return;
      session.paused = false;
      return send("play", body);
    },
    async undo() {
      pending?.abort();
      session.paused = false;
      await request(() => session.view.can_undo ? post(`${path}/undo`, {}, query()) : get(path, query()));
      if (session.view.legal.length > 0) clearTimeout(timer); // or a forced move would be played again at once
    },
    setPaused(paused) {
      session.paused = paused;
      schedule();
      changed(false);
    },
    skip() {
      skipping = true;
      session.setPaused(false);
    },
    step() {
      session.paused = true;
      if (!session.busy) send("advance");
    },
  });
}
