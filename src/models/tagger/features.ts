import { createLinear, type Layer } from "../../nn/linear.ts";
import { indexOf } from "../../nn/matrix.ts";
import { pairwiseDots } from "../../nn/operations.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { constant } from "../../nn/tape.ts";
import { frequent, lookupIn, type Vocabularies } from "../../text/forms/vocabulary.ts";

export const featuresIn = (classes: readonly string[]): string[] =>
  frequent(classes.flatMap((cell) => cell.split("|")));

/**
 * Scores a FEATS class as the sum of its features' scores. A rare class such as `Case=Ine|Number=Plur` then learns
 * from every word that shares a feature with it.
 */
export function createFeatureScorer(
  parameters: Parameters,
  inputs: number,
  { feats: classes, features = featuresIn(classes) }: Vocabularies,
): Layer {
  const placeOf = lookupIn(features);
  const featuresOf = classes.map((cell) => cell.split("|").map(placeOf));
  const scoreFeatures = createLinear(parameters, inputs, features.length);
  return (tape, x) => {
    const membership = tape.zeros(classes.length, features.length);
    for (const [row, own] of featuresOf.entries()) {
      for (const feature of own) membership.values[indexOf(membership, row, feature)] = 1;
    }
    return pairwiseDots(tape, scoreFeatures(tape, x), constant(membership));
  };
}
