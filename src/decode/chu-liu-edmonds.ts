import { bestArborescence } from "./arborescence.ts";
import { type ArcScores, noTree } from "./arc-scores.ts";

/**
 * Finds a best tree with exactly one child of the root, crossing arcs allowed (Chu & Liu 1965; Edmonds 1967), in O(n²).
 * Returns the head of each word, with -1 for node 0.
 */
export function chuLiuEdmonds({ size, values }: ArcScores): Int32Array {
  const heads = new Int32Array(size);
  if (!bestArborescence(null, values instanceof Float64Array ? values : new Float64Array(values), heads))
    throw noTree();
  for (let dep = 1; dep < size; dep++) heads[dep] -= dep * size;
  heads[0] = -1;
  return heads;
}
