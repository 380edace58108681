import { post } from "../api.js";
import { h } from "../dom.js";

export async function savePDN({ game, fen, moves, white, black, result, tags }) {
  const { pdn } = await post("pdn/format", { game, fen, moves, white, black, result, tags });
  const name = (white && black ? `${white} - ${black}` : game.split(":")[0]).replace(/[^\p{L}\d -]+/gu, "_").slice(0, 80);
  const href = URL.createObjectURL(new Blob([pdn], { type: "application/octet-stream" }));
  h("a", { href, download: `${name}.pdn` }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
