// Word vectors from a teacher's transformer. The student learns which few of their directions it needs, and keeps those.

import { cutIntoBatches } from "../../models/batches.ts";
import { required } from "../../models/components.ts";
import { VECTOR_PROJECTION } from "../../models/encoder/embeddings.ts";
import type { BareModel } from "../../models/lists.ts";
import { TRANSFORMER_SCOPE } from "../../models/transformer/definition.ts";
import { splitterFor } from "../../models/transformer/subwords.ts";
import { createTransformer, type Transformer } from "../../models/transformer/transformer.ts";
import { VECTOR_TABLE } from "../../models/vectors.ts";
import { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { rowOf } from "../../nn/matrix.ts";
import { loadLayers, type Parameters, within } from "../../nn/parameters.ts";
import { project } from "../../nn/principal-components.ts";
import { Tape } from "../../nn/tape.ts";
import type { Parser } from "../../pipeline/parser.ts";
import { valuesIn } from "../adapt/start.ts";
import type { RunTransformer } from "../transformer.ts";
import type { Extract } from "./sample.ts";

/** A few layers put a word together from its pieces. The higher ones are about its neighbours, and it has none here. */
const [DEPTH, LAYERS_AVERAGED] = [4, 2];
const WORDS_AT_ONCE = 500;

/** The commonest words, whatever their case, each in its commonest spelling. The spelling says all of a number. */
export function commonWords(extracts: readonly Extract[], splitter: Parser, limit: number): string[] {
  const spellings = new Map<string, number>();
  for (const { text } of extracts) {
    for (const { words } of splitter.segment(text, { from: "paragraphs" }).sentences)
      for (const { form } of words) if (!/[\s\d]/.test(form)) spellings.set(form, (spellings.get(form) ?? 0) + 1);
  }
  const words = new Map<string, { form: string; count: number }>();
  for (const [form, count] of [...spellings].sort(([, a], [, b]) => b - a)) {
    const word = words.get(form.toLowerCase()) ?? { form, count: 0 };
    words.set(form.toLowerCase(), { form: word.form, count: word.count + count });
  }
  const sorted = [...words.values()].sort((a, b) => b.count - a.count);
  return sorted.slice(0, limit).map(({ form }) => form);
}

/** What the pre-trained transformer makes of each word alone. */
async function vectorsOf(kernels: Kernels, pretrained: RunTransformer, words: string[]): Promise<Float32Array[]> {
  const architecture = { ...pretrained.architecture, layers: Math.min(DEPTH, pretrained.architecture.layers) };
  const build = (parameters: Parameters): Transformer =>
    createTransformer(within(parameters, TRANSFORMER_SCOPE), architecture, LAYERS_AVERAGED, { pooling: "mean" });
  const [transform, tape] = [loadLayers(kernels, build, pretrained.floats), new Tape(kernels, new Arena(kernels))];
  const split = await splitterFor({ ...pretrained.definition, pooling: "mean" }, pretrained.tokenizer);
  return cutIntoBatches(words, () => 1, WORDS_AT_ONCE).flatMap((batch) =>
    tape.arena.scoped(() => {
      const sentences = batch.map((word) => split([word]));
      const { value } = transform(tape, sentences);
      // Each word's row comes after that of its root.
      return batch.map((_, place) => Float32Array.from(rowOf(value, 2 * place + 1)));
    }),
  );
}

/** A transformer has a few dimensions that are far larger than the rest. */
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
  words: string[],
): Promise<(string | Uint8Array)[]> {
  const vectors = await vectorsOf(kernels, pretrained, words);
  standardize(vectors);
  const entries = words.flatMap((word, at) => [`${word.toLowerCase()} `, new Uint8Array(vectors[at].buffer), "\n"]);
  return [`${words.length} ${vectors[0].length}\n`, ...entries];
}

/** Stores each vector as its projection, which becomes the identity. The model computes what it did, and is far smaller. */
export function withProjectedVectors<Whole extends BareModel>(model: Whole): Whole {
  const [table, projection] = [VECTOR_TABLE, `${VECTOR_PROJECTION}.weight`].map(valuesIn(model));
  if (!table || !projection) return model;
  const { rows: size, cols } = projection.spec;
  const axes = Array.from({ length: size }, (_, row) => projection.values.subarray(row * cols, (row + 1) * cols));
  const own = {
    [table.spec.name]: project(table.values, { mean: new Float64Array(cols), axes }, size),
    [projection.spec.name]: Float32Array.from({ length: size * size }, (_, at) => Number(at % (size + 1) === 0)),
  };
  return {
    ...model,
    definition: { ...model.definition, vectors: { ...required(model.definition, "vectors"), size } },
    floats: (spec) => own[spec.name] ?? model.floats(spec),
  };
}
