import { sentence } from "./dom.js";

class Refusal extends Error {}

// explain returns an error's words for the user. A fault of the page also goes to the console.
export function explain(error) {
  if (!(error instanceof Refusal)) reportError(error);
  return sentence(error.message);
}

export const withQuery = (path, query) => {
  const given = Object.entries(query ?? {}).filter(([, value]) => value !== undefined && value !== null);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
};

async function call(path, query, options) {
  let response;
  try {
    response = await fetch(withQuery(`api/${path}`, query), options);
  } catch {
    throw new Refusal("the server does not answer; is gry serve still running?");
  }
  const answer = await response.json().catch(() => ({ error: `the server answered with status ${response.status}` }));
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

export const get = (path, query) => call(path, query);

export const post = (path, body, query) => call(path, query, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// newest returns a function that asks one question at a time, skips those that
// a later one has overtaken, and hands only the last answer to show.
export function newest(ask, show, fail) {
  let wanted = null, busy = false;
  return async (...question) => {
    wanted = question;
    if (busy) return;
    busy = true;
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
    busy = false;
  };
}
