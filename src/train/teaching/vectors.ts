// Word vectors from a teacher's transformer. The student learns which few of their directions it needs, and keeps those.

import { cutIntoBatches } from "../../models/batches.ts";
import type { BareModel } from "../../models/lists.ts";
import { TRANSFORMER_SCOPE } from "../../models/transformer/definition.ts";
import { loadSplitter } from "../../models/transformer/subwords.ts";
import { createTransformer, type Transformer } from "../../models/transformer/transformer.ts";
import { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { rowOf } from "../../nn/matrix.ts";
import { loadLayers, type Parameters, within } from "../../nn/parameters.ts";
import { Tape } from "../../nn/tape.ts";
import { segmentText } from "../../pipeline/segment-text.ts";
import { frequent } from "../../text/forms/vocabulary.ts";
import { segmenterIn } from "../segmenter/scores.ts";
import type { RunTransformer } from "../transformer.ts";
import type { Extract } from "./sample.ts";

/** The middle layers say most about a word itself, and the higher ones about its neighbours. */
const [DEPTH, LAYERS_AVERAGED] = [5, 3];
const WORDS_AT_ONCE = 700;
/** In each round, a sentence is read if this `share` of its words have been met fewer than this many `times`. */
const ROUNDS = [
  { times: 3, share: 0.3 },
  { times: 2, share: 0.15 },
  { times: 1, share: 0 },
];

/** The first extracts of a sample are a fair one, and this many have up to 25 million characters. */
const MAX_EXTRACTS = 250;

/** The teacher's choosers would take longer than the vectors themselves, so its segmenter works alone here. */
export function sentencesIn(kernels: Kernels, teacher: BareModel, extracts: readonly Extract[]): string[][] {
  const segmenter = segmenterIn(kernels, teacher);
  return extracts
    .slice(0, MAX_EXTRACTS)
    .flatMap(({ text }) =>
      segmentText(text.replaceAll("\n", "\n\n"), segmenter).map(({ words }) => words.map(({ form }) => form)),
    );
}

/** The commonest words, in lower case. The spelling says all of a number. */
export const commonWords = (sentences: readonly string[][], limit: number): string[] =>
  frequent(sentences.flat().map((form) => form.toLowerCase()))
    .filter((word) => !/[\s\d]/.test(word))
    .slice(0, limit);

/** Chooses few sentences that show every word, and most words several times. */
function contextsOf(words: readonly string[], sentences: readonly string[][]): string[][] {
  const [met, chosen] = [new Map(words.map((word) => [word, 0])), new Set<string[]>()];
  for (const { times, share } of ROUNDS) {
    for (const forms of sentences) {
      const keys = forms.map((form) => form.toLowerCase()).filter((key) => met.has(key));
      if (chosen.has(forms) || keys.filter((key) => Number(met.get(key)) < times).length <= share * forms.length)
        continue;
      chosen.add(forms);
      for (const key of keys) met.set(key, Number(met.get(key)) + 1);
    }
  }
  return [...chosen];
}

/** A word's vector is the mean over its contexts, since a transformer has seldom seen a word alone (Bommasani et al. 2020). */
async function vectorsOf(
  kernels: Kernels,
  pretrained: RunTransformer,
  words: readonly string[],
  sentences: readonly string[][],
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  const architecture = { ...pretrained.architecture, layers: Math.min(DEPTH, pretrained.architecture.layers) };
  const build = (parameters: Parameters): Transformer =>
    createTransformer(within(parameters, TRANSFORMER_SCOPE), architecture, LAYERS_AVERAGED, { pooling: "mean" });
  const [transform, tape] = [loadLayers(kernels, build, pretrained.floats), new Tape(kernels, new Arena(kernels))];
  const split = await loadSplitter({ ...pretrained.definition, pooling: "mean" }, pretrained.tokenizer);
  const means = new Map(words.map((word) => [word, { count: 0, vector: new Float32Array(architecture.size) }]));
  for (const batch of cutIntoBatches(contextsOf(words, sentences), ({ length }) => length, WORDS_AT_ONCE)) {
    tape.arena.scoped(() => {
      const { value } = transform(tape, batch.map(split));
      // Each sentence's rows begin with that of its root.
      for (const [row, form] of batch.flatMap((forms) => ["", ...forms]).entries()) {
        const mean = means.get(form.toLowerCase());
        if (!mean) continue;
        const [own, { vector }, count] = [rowOf(value, row), mean, ++mean.count];
        for (let at = 0; at < vector.length; at++) vector[at] += (own[at] - vector[at]) / count;
      }
    });
    await new Promise(setImmediate);
    signal?.throwIfAborted();
  }
  return Array.from(means.values(), ({ vector }) => vector);
}

/** Gives each dimension a mean of 0 and a variance of 1, since a few of a transformer's would drown the rest. */
function standardize(vectors: readonly Float32Array[]): void {
  for (let column = 0; column < vectors[0].length; column++) {
    const mean = vectors.reduce((sum, vector) => sum + vector[column], 0) / vectors.length;
    const variance = vectors.reduce((sum, vector) => sum + (vector[column] - mean) ** 2, 0) / vectors.length;
    for (const vector of vectors) vector[column] = (vector[column] - mean) / (Math.sqrt(variance) || 1);
  }
}

/** The vectors in word2vec's binary format, under the forms in lower case by which the student looks them up. */
export async function encodeVectors(
  kernels: Kernels,
  pretrained: RunTransformer,
  words: readonly string[],
  sentences: readonly string[][],
  signal?: AbortSignal,
): Promise<(string | Uint8Array)[]> {
  const vectors = await vectorsOf(kernels, pretrained, words, sentences, signal);
  standardize(vectors);
  const entries = words.flatMap((word, at) => [`${word} `, new Uint8Array(vectors[at].buffer), "\n"]);
  return [`${words.length} ${vectors[0].length}\n`, ...entries];
}
