// How the library's views stay up to date.
import { explain } from "../api.js";

// refreshFailure leaves a server that does not answer to the page's banner.
export const refreshFailure = error => document.querySelector("#offline").hidden ? explain(error) : "";

// keepRefreshing calls refresh while the view is open and in sight. A failure shows in problem until one succeeds.
export async function keepRefreshing(refresh, pause, signal, problem) {
  for (;;) {
    await new Promise(resolve => setTimeout(resolve, pause));
    if (signal.aborted) return;
    if (!document.hidden) problem.textContent = await refresh().then(() => "", refreshFailure);
  }
}

// onChange returns a function that hands draw only what differs from the last, so that a refresh disturbs nothing.
export function onChange(draw) {
  let shown;
  return value => {
    const text = JSON.stringify(value);
    if (text !== shown) draw(value);
    shown = text;
  };
}
