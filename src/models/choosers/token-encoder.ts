// The choosers read tokens through the lower layers of a model's transformer, which know words as no treebank shows them.
import { rowOf } from "../../nn/matrix.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import type { Tape } from "../../nn/tape.ts";
import { cutIntoBatches } from "../batches.ts";
import { ADAPTER_SCOPE, TRANSFORMER_SCOPE, type TransformerDefinition } from "../transformer/definition.ts";
import type { SubwordSplitter, Subwords } from "../transformer/subwords.ts";
import { bySubword, createTransformer, type Transformer } from "../transformer/transformer.ts";

/** Three layers find sentence breaks little better than the segmenter does, and six far better. */
const LAYERS = 6;
const SUBWORDS_AT_ONCE = 1200;

/** Gives each token of each run a vector: that of its first subword, and then the mean over all its subwords. */
export type TokenEncoder = (runs: readonly (readonly string[])[]) => Float32Array[][];

export function createLowerLayers(
  parameters: Parameters,
  { architecture, adapterRank: rank }: TransformerDefinition,
): Transformer {
  const lower = { ...architecture, layers: Math.min(LAYERS, architecture.layers) };
  const adapters = rank ? { parameters: within(parameters, ADAPTER_SCOPE), rank } : undefined;
  return createTransformer(within(parameters, TRANSFORMER_SCOPE), lower, 1, { adapters });
}

export function createTokenEncoder(tape: Tape, transform: Transformer, subwordsOf: SubwordSplitter): TokenEncoder {
  function vectorsOf(batch: readonly Subwords[]): Float32Array[][] {
    const { value } = transform(tape, batch.map(bySubword));
    let next = 0;
    return batch.map(({ ids, firsts }) => {
      const start = next;
      next += ids.length - 1;
      return Array.from(firsts.subarray(1), (first, token) => {
        const end = firsts[token + 2] ?? ids.length - 1;
        const vector = new Float32Array(2 * value.cols);
        vector.set(rowOf(value, start + first));
        for (let subword = first; subword < end; subword++) {
          const row = rowOf(value, start + subword);
          for (let at = 0; at < row.length; at++) vector[row.length + at] += row[at] / (end - first);
        }
        return vector;
      });
    });
  }

  return (runs) => {
    const split = runs.map((forms) => subwordsOf(forms));
    const batches = cutIntoBatches(split, ({ ids }) => ids.length, SUBWORDS_AT_ONCE);
    return batches.flatMap((batch) => tape.arena.scoped(() => vectorsOf(batch)));
  };
}
