import { bestTrees } from "../decode/best-trees.ts";
import type { Alternative } from "../document/sentence.ts";
import type { ArcWeights } from "./network.ts";

/** The likeliest trees under the weights. `labelsOf` gives a label for each word of some heads. */
export function alternativesUnder(
  weights: ArcWeights,
  count: number,
  labelsOf: (heads: number[]) => string[],
): Alternative[] {
  return bestTrees(weights, count).map(({ heads: ofNodes, probability }) => {
    const heads = Array.from(ofNodes.subarray(1));
    return { heads, deprels: labelsOf(heads), probability };
  });
}
