// What a run's view and the comparison of runs share.
import { field, select } from "../dom.js";

const titles = new Map([["exploitability", "Exploitability: 0 is perfect play"], ["kl", "KL divergence of an update"]]);

export const measureTitle = key => titles.get(key) ?? key.replaceAll("_", " ");

export const axisOf = (query, usual) => ["steps", "seconds"].includes(query.get("by")) ? query.get("by") : usual;

export const axisField = (by, change) =>
  field("Plot by", select([["steps", "steps"], ["seconds", "time"]], by, change, { id: "by" }), { class: "field inline" });
