// A vector for a pair of words, from a convolution over their whole sentence. Arcs and labels each have their own.
import { Activation } from "../../nn/kernels.ts";
import { rowsOf } from "../../nn/matrix.ts";
import { activate, poolPairs } from "../../nn/operations.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import { type Tape, type Tensor, view } from "../../nn/tape.ts";
import type { Example } from "../network.ts";
import { createCapitalsFeature, createTagFeature, type WindowInputs } from "./features.ts";
import { createDense, EMBEDDING_VALUES } from "./layers.ts";
import type { ConvolutionalSettings } from "./settings.ts";
import { gatherRuns, sizeOf, startsOf, windowsOf } from "./windows.ts";
import { createWordFeature } from "./words.ts";

/** A row for each two indices h, m of `pairs`, which count words from 0. The pair m, m stands for "m is the root". */
export type PairVectors = (tape: Tape, pairs: Int32Array) => Tensor;

/** Does the work that all the pairs of a sentence share, for each example. */
export type PairEncoder = (tape: Tape, examples: readonly Example[]) => PairVectors[];

/**
 * The convolution is linear, so at word i it is X(i) + H(i − h) + M(i − m): a part from the words and tags of the
 * window, and one from each of its distances. No part depends on both h and m, so none is computed for each pair.
 */
export function createPairEncoder(
  parameters: Parameters,
  inputs: WindowInputs,
  { filters, hiddenSize }: ConvolutionalSettings["arcs"],
): PairEncoder {
  const { settings } = inputs;
  const { window, distances } = settings;
  const features = [
    createWordFeature(parameters, inputs, settings.words.size),
    createTagFeature(parameters, inputs.upos, settings.tags.size),
    ...(settings.words.capitals ? [createCapitalsFeature(parameters)] : []),
  ];
  const fanIn = window * (sizeOf(features) + 2 * distances.size);
  // A bias that is added at every word is added to their maximum.
  const convolveWords = createDense(within(parameters, "convolution"), window * sizeOf(features), filters, { fanIn });
  const distanceRows = distanceWindows(distances.threshold, window);
  const convolveDistances = ["head", "modifier"].map((role) => {
    const own = within(parameters, role);
    const table = own.table("table", 2 * distances.threshold + 3, distances.size, EMBEDDING_VALUES);
    const convolve = createDense(own, window * distances.size, filters, { fanIn, bias: false });
    return (tape: Tape): Tensor => convolve(tape, gatherRuns(tape, table, distanceRows, window));
  });
  const hidden = createDense(within(parameters, "hidden"), filters, hiddenSize);

  return (sharedTape, examples) => {
    const byWord = convolveWords(sharedTape, windowsOf(sharedTape, examples, features, window));
    const [byHead, byModifier] = convolveDistances.map((convolve) => convolve(sharedTape));
    const starts = startsOf(examples);
    return examples.map(({ forms }, sentence): PairVectors => {
      const own = view(byWord, (matrix) => rowsOf(matrix, starts[sentence], forms.length));
      return (tape, pairs) =>
        activate(tape, hidden(tape, poolPairs(tape, own, byHead, byModifier, pairs)), Activation.hardTanh);
    });
  };
}

/** The embedding rows in the window at each distance from −K to K. Beyond K, every slot of the window is clipped. */
function distanceWindows(threshold: number, window: number): Int32Array {
  const [limit, half] = [threshold + 1, window >> 1];
  const rows: number[] = [];
  for (let distance = -limit - half; distance <= limit + half; distance++) {
    for (let slot = distance - half; slot <= distance + half; slot++) {
      rows.push(limit + Math.max(-limit, Math.min(limit, slot)));
    }
  }
  return Int32Array.from(rows);
}
