// In a language such as Hebrew, most words may begin with a preposition or only look as if they did, and a treebank shows
// too few of them. A transformer knows the words, so there it chooses among the segmenter's proposals for each token.
import * as z from "zod";
import { elementsOf, type Matrix, rowOf } from "../../nn/matrix.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import { linearScore, tableShape } from "../../text/forms/hashed.ts";
import { lazily } from "../../text/forms/memo.ts";
import { lookupIn, wordList } from "../../text/forms/vocabulary.ts";
import type { Rating } from "../../text/segmenter/multiword.ts";
import type { TransformerDefinition } from "../transformer/definition.ts";

/** The `affixes` are the words that stand before or after a stem, as `Expansion` names them. */
export const wordChooserData = z.object({ affixes: wordList() });
type WordChooserData = z.infer<typeof wordChooserData>;

/** `linear` weighs a proposal's features, and each row of `affixes` a token's vector less `mean`. */
export type WordWeights = Record<"linear" | "affixes" | "mean", Matrix>;

export function wordWeights(
  parameters: Parameters,
  { affixes }: WordChooserData,
  { architecture }: TransformerDefinition,
): WordWeights {
  const [own, { rows, cols }] = [within(parameters, "wordChooser"), tableShape(2 ** 17)];
  const tableOf = (name: string, ...shape: [number, number]): Matrix => own.table(name, ...shape, null)?.value;
  return {
    linear: tableOf("linear", rows, cols),
    affixes: tableOf("affixes", affixes.length, 2 * architecture.size),
    mean: tableOf("mean", 1, 2 * architecture.size),
  };
}

/** Returns how to rate the proposals for the token that has a given vector. */
export function createRater(data: WordChooserData, weights: WordWeights): (vector: Float32Array) => Rating {
  const [placeOf, mean] = [lookupIn(data.affixes), lazily(() => elementsOf(weights.mean))];
  return (vector) =>
    ({ features, affixes }) => {
      const centre = mean();
      let score = linearScore(weights.linear, features);
      for (const place of affixes.map(placeOf)) {
        const row = place < 0 ? [] : rowOf(weights.affixes, place);
        for (let at = 0; at < row.length; at++) score += row[at] * (vector[at] - centre[at]);
      }
      return score;
    };
}
