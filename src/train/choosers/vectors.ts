// The transformer's vectors that the choosers learn from.
import { cutIntoBatches } from "../../models/batches.ts";
import { createLowerLayers, createTokenEncoder, type TokenEncoder } from "../../models/choosers/token-encoder.ts";
import { required } from "../../models/components.ts";
import type { BareModel } from "../../models/lists.ts";
import type { SubwordSplitter } from "../../models/transformer/subwords.ts";
import { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { loadLayers } from "../../nn/parameters.ts";
import { Tape } from "../../nn/tape.ts";
import { lazily } from "../../text/forms/memo.ts";
import { markRemoverFor } from "../../text/forms/optional-marks.ts";

const TOKENS_AT_ONCE = 750;

/** The transformer is loaded only when a vector is first asked for. */
export function tokenEncoderOf(kernels: Kernels, model: BareModel, subwordsOf: SubwordSplitter): TokenEncoder {
  const withoutMarks = markRemoverFor(model.definition.spelling);
  const encoder = lazily(() => {
    const transformer = required(model.definition, "transformer");
    const layers = loadLayers(kernels, (parameters) => createLowerLayers(parameters, transformer), model.floats);
    const tape = new Tape(kernels, new Arena(kernels));
    return createTokenEncoder(tape, layers, (forms) => subwordsOf(withoutMarks([...forms])));
  });
  return (runs) => encoder()(runs);
}

/** Gives the vectors of each run, and yields now and then. */
export function* encodeInSteps(
  runs: readonly { forms: readonly string[] }[],
  encode: TokenEncoder,
): Generator<void, Float32Array[][]> {
  const vectors: Float32Array[][] = [];
  for (const batch of cutIntoBatches(runs, ({ forms }) => forms.length, TOKENS_AT_ONCE)) {
    vectors.push(...encode(batch.map(({ forms }) => forms)));
    yield;
  }
  return vectors;
}

/** With these rates, descent goes as if the vectors had been standardized and then scaled to a length of 1. */
export function scalesOf(vectors: readonly Float32Array[]): Record<"mean" | "rates", Float32Array> {
  const size = vectors[0].length;
  const [mean, squares] = [new Float32Array(size), new Float32Array(size).fill(1e-9)];
  for (const vector of vectors) for (let at = 0; at < size; at++) mean[at] += vector[at] / vectors.length;
  for (const vector of vectors) for (let at = 0; at < size; at++) squares[at] += (vector[at] - mean[at]) ** 2;
  return { mean, rates: squares.map((sum) => vectors.length / sum / size) };
}
