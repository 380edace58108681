import { post, withQuery } from "../api.js";
import { h } from "../dom.js";

export const recordQuery = ({ game, fen, moves, white, black, result }, ply) =>
  ({ game, fen: fen || null, moves: moves.join(" ") || null, white: white || null, black: black || null, result: result || null, ply });

// analysisAddress opens a game of draughts on the analysis board, after a number of its moves.
export const analysisAddress = (record, ply, review) => withQuery("#/analysis", { ...recordQuery(record, ply), review });

export async function savePDN({ game, fen, moves, white, black, result, tags }) {
  const { pdn } = await post("pdn/format", { game, fen, moves, white, black, result, tags });
  const name = (white && black ? `${white} - ${black}` : game.split(":")[0]).replace(/[^\p{L}\d -]+/gu, "_").slice(0, 80);
  const href = URL.createObjectURL(new Blob([pdn], { type: "application/octet-stream" }));
  h("a", { href, download: `${name}.pdn` }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
