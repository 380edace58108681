import { sentence } from "./dom.js";

class ServerError extends Error {}

// explain returns an error's words for the user. A fault of the page also goes to the console.
export function explain(error) {
  if (!(error instanceof ServerError)) reportError(error);
  return sentence(error.message);
}

// withQuery repeats a key for each item of a list.
export const withQuery = (path, query) => {
  const given = Object.entries(query ?? {}).flatMap(([key, values]) => [values ?? []].flat().map(value => [key, value]));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
};

const retryPause = 2000;
let retry;

// setOffline shows or hides the page's banner. While it shows, the server is asked again and again.
function setOffline(offline) {
  document.querySelector("#offline").hidden = !offline;
  clearTimeout(retry);
  if (offline) retry = setTimeout(checkServer, retryPause);
}

export const checkServer = () => get("catalog").catch(() => {});

async function call(path, query, options) {
  let response;
  try {
    response = await fetch(withQuery(`api/${path}`, query), options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    setOffline(true);
    throw new ServerError("the server does not answer; is gry serve still running?");
  }
  setOffline(false);
  const answer = await response.json().catch(() => ({ error: `the server answered with status ${response.status}` }));
  options?.signal?.throwIfAborted();
  if (!response.ok || answer.error) throw new ServerError(answer.error);
  return answer;
}

export const get = (path, query) => call(path, query);

export const post = (path, body, query, signal) =>
  call(path, query, { method: "POST", signal, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// newest returns a function that asks one question at a time, skips those that a later
// one has overtaken, and hands only the last answer to show. It resolves after that.
export function newest(ask, show, fail) {
  let wanted = null, running = null;
  async function run() {
    while (wanted) {
      const asked = wanted;
      wanted = null;
      try {
        const answer = await ask(...asked);
        if (!wanted) show(answer);
      } catch (error) {
        if (!wanted) fail(error);
      }
    }
    running = null;
  }
  return (...question) => {
    wanted = question;
    return running ??= run();
  };
}
