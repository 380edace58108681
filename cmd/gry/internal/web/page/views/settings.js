import { field, select } from "../dom.js";

// settings last as long as the page is open.
export const settings = { pace: "normal", thoughts: false, onlyMoves: false };

const pauses = { slow: 1600, normal: 800, fast: 200, instant: 0 };

export const pause = () => pauses[settings.pace];

export const paceField = () => field("Pace", select(Object.keys(pauses), settings.pace, pace => { settings.pace = pace; }, { id: "pace" }), { class: "field inline" });
