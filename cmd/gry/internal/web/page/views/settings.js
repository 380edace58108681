import { field, select } from "../dom.js";

const pauses = { slow: 1600, normal: 800, fast: 200, instant: 0 };

// settings last as long as the tab, where the browser allows storage.
export const settings = { pace: "normal", analysis: false, onlyMoves: false, engine: true, queries: {}, drafts: [], studies: [] };
try {
  Object.assign(settings, JSON.parse(sessionStorage.getItem("gry")));
  addEventListener("pagehide", () => sessionStorage.setItem("gry", JSON.stringify(settings)));
} catch {
  // They then last as long as the page.
}

export const pause = () => pauses[settings.pace];

export const paceField = () => field("Pace", select(Object.keys(pauses), settings.pace, pace => { settings.pace = pace; }, { id: "pace" }), { class: "field inline" });
