// In a language such as Hebrew, most words may begin with a preposition or only look as if they did, and a treebank shows
// too few of them. A transformer knows the words, so there it chooses among the segmenter's proposals for each token.
import * as z from "zod";
import { elementsOf, type Matrix, rowOf } from "../nn/matrix.ts";
import { type Parameters, within } from "../nn/parameters.ts";
import type { Tape } from "../nn/tape.ts";
import { linearScore, tableShape } from "../text/forms/hashed.ts";
import { lookupIn, wordList } from "../text/forms/vocabulary.ts";
import type { Rating } from "../text/segmenter/multiword.ts";
import { SEGMENTER_SCOPE } from "../text/segmenter/segmenter.ts";
import { ADAPTER_SCOPE, TRANSFORMER_SCOPE, type TransformerDefinition } from "./transformer/definition.ts";
import type { SubwordSplitter, Subwords } from "./transformer/subwords.ts";
import { bySubword, createTransformer } from "./transformer/transformer.ts";

const SENTENCES_AT_ONCE = 32;

export const chooserData = z.object({
  /** The words that stand before or after a stem, as `Expansion` names them. */
  affixes: wordList(),
  /** The chooser reads the transformer's output after this many layers. */
  layers: z.int().min(1),
});
export type ChooserData = z.infer<typeof chooserData>;

/** `linear` weighs a proposal's features, and each row of `affixes` a token's vector less `mean`. */
export type ChooserWeights = Record<"linear" | "affixes" | "mean", Matrix>;

export function chooserWeights(
  parameters: Parameters,
  { affixes }: ChooserData,
  { architecture }: TransformerDefinition,
): ChooserWeights {
  const [own, { rows, cols }] = [within(parameters, `${SEGMENTER_SCOPE}.chooser`), tableShape(2 ** 17)];
  const tableOf = (name: string, ...shape: [number, number]): Matrix => own.table(name, ...shape, null)?.value;
  return {
    linear: tableOf("linear", rows, cols),
    affixes: tableOf("affixes", affixes.length, 2 * architecture.size),
    mean: tableOf("mean", 1, 2 * architecture.size),
  };
}

/** Gives each token a vector: that of its first subword, and then the mean over all its subwords. */
export type TokenEncoder = (
  tape: Tape,
  sentences: readonly (readonly string[])[],
  subwordsOf: SubwordSplitter,
) => Float32Array[];

export function createTokenEncoder(
  parameters: Parameters,
  { architecture, adapterRank: rank }: TransformerDefinition,
  layers: number,
): TokenEncoder {
  const { size } = architecture;
  const adapters = rank ? { parameters: within(parameters, ADAPTER_SCOPE), rank } : undefined;
  const transform = createTransformer(within(parameters, TRANSFORMER_SCOPE), { ...architecture, layers }, 1, {
    adapters,
  });

  function vectorsOf(tape: Tape, batch: readonly Subwords[]): Float32Array[] {
    const { value } = transform(tape, batch.map(bySubword));
    const vectors: Float32Array[] = [];
    let start = 0;
    for (const { ids, firsts } of batch) {
      for (let token = 1; token < firsts.length; token++) {
        const [first, end] = [firsts[token], firsts[token + 1] ?? ids.length - 1];
        const vector = new Float32Array(2 * size);
        vector.set(rowOf(value, start + first));
        for (let subword = first; subword < end; subword++) {
          const row = rowOf(value, start + subword);
          for (let at = 0; at < size; at++) vector[size + at] += row[at] / (end - first);
        }
        vectors.push(vector);
      }
      start += ids.length - 1;
    }
    return vectors;
  }

  return (tape, sentences, subwordsOf) => {
    const split = sentences.map((forms) => subwordsOf(forms));
    const batches = Array.from({ length: Math.ceil(split.length / SENTENCES_AT_ONCE) }, (_, batch) =>
      split.slice(batch * SENTENCES_AT_ONCE, (batch + 1) * SENTENCES_AT_ONCE),
    );
    return batches.flatMap((batch) => tape.arena.scoped(() => vectorsOf(tape, batch)));
  };
}

/** Returns how to rate the proposals for the token that has a given vector. */
export function createRater(
  data: Pick<ChooserData, "affixes">,
  weights: ChooserWeights,
): (vector: Float32Array) => Rating {
  const placeOf = lookupIn(data.affixes);
  return (vector) =>
    ({ features, affixes }) => {
      const mean = elementsOf(weights.mean);
      let score = linearScore(weights.linear, features);
      for (const place of affixes.map(placeOf)) {
        const row = place < 0 ? [] : rowOf(weights.affixes, place);
        for (let at = 0; at < row.length; at++) score += row[at] * (vector[at] - mean[at]);
      }
      return score;
    };
}
