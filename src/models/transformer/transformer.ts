// The encoder of BERT (Devlin et al. 2019), which RoBERTa (Liu et al. 2019) and XLM-R (Conneau et al. 2020) share.

import { createAdapter } from "../../nn/adapter.ts";
import { selfAttention } from "../../nn/attention.ts";
import { copy } from "../../nn/kernels.ts";
import { createLayerNorm } from "../../nn/layer-norm.ts";
import { type Layer, linear } from "../../nn/linear.ts";
import { elementsOf, rowsOf } from "../../nn/matrix.ts";
import { add, dropout, gatherRows, gelu, scaleRows, sumRows } from "../../nn/operations.ts";
import { all, type Parameters, within } from "../../nn/parameters.ts";
import { constant, type Tape, type Tensor, view } from "../../nn/tape.ts";
import type { Architecture } from "./architecture.ts";
import type { Pooling } from "./definition.ts";
import type { Subwords } from "./subwords.ts";
import { arrangeWindows } from "./windows.ts";

/**
 * Gives a row for the root and for each word, sentence after sentence. `shifts` has a row for each sentence, which is
 * added to the input of all its subwords.
 */
export type Transformer = (tape: Tape, sentences: readonly Subwords[], shifts?: Tensor) => Tensor;

export interface TransformerOptions {
  pooling?: Pooling;
  /** With these, every product has an adapter, whose parameters are named as the product's own are. */
  adapters?: Adapters;
}

interface Adapters {
  parameters: Parameters;
  rank: number;
}

/** The rows of x are windows of the given lengths. */
type TransformerLayer = (tape: Tape, x: Tensor, lengths: readonly number[]) => Tensor;

/**
 * A group has enough rows to repay each pass over a layer's weights, and few enough to keep its activations in the
 * cache.
 */
const GROUP_ROWS = 192;

/** The pre-trained weights give every first value, so this initializer only marks a parameter as trainable. */
const TRAINABLE = all(0);

/** A subword's vector is the mean of the outputs of the last `layersAveraged` layers. */
export function createTransformer(
  parameters: Parameters,
  architecture: Architecture,
  layersAveraged: number,
  { pooling = "first", adapters }: TransformerOptions = {},
): Transformer {
  const { size, epsilon } = architecture;
  // The table of subwords is never trained: it is half of the parameters, and a treebank would move only a few of its
  // rows.
  const subwords = parameters.table("subwords", architecture.subwords, size, null);
  const positions = parameters.table("positions", architecture.positions, size, TRAINABLE);
  const normalize = createLayerNorm(within(parameters, "norm"), size, epsilon);
  const layers = Array.from({ length: architecture.layers }, (_, depth) =>
    inGroups(createLayer(parameters, `layers.${depth}`, architecture, adapters)),
  );
  const averaged = Math.min(layersAveraged, layers.length);

  return (tape, sentences, shifts) => {
    const windows = arrangeWindows(pooling === "mean" ? sentences.map(bySubword) : sentences, architecture.positions);
    let x = add(tape, gatherRows(tape, subwords, windows.ids), gatherRows(tape, positions, windows.positions));
    if (shifts) x = add(tape, x, gatherRows(tape, shifts, windows.owners));
    x = dropout(tape, normalize(tape, x), architecture.dropout);
    let mean: Tensor = { value: tape.zeros(windows.wordRows.length, size), gradient: null };
    for (const [depth, layer] of layers.entries()) {
      x = layer(tape, x, windows.lengths);
      if (depth >= layers.length - averaged)
        mean = add(tape, mean, gatherRows(tape, x, windows.wordRows), 1 / averaged);
    }
    return pooling === "mean" ? meanByWord(tape, mean, sentences) : mean;
  };
}

/** The sentence with each of its subwords as a word of its own. The last marker is no word. */
export const bySubword = ({ ids }: Subwords): Subwords => ({ ids, firsts: ids.subarray(1).map((_, place) => place) });

/** `x` has a row for each word of `bySubword`. */
function meanByWord(tape: Tape, x: Tensor, sentences: readonly Subwords[]): Tensor {
  const counts = sentences.flatMap(({ ids, firsts }) =>
    Array.from(firsts, (first, word) => (firsts[word + 1] ?? ids.length - 1) - first),
  );
  const words = Int32Array.from(counts.flatMap((count, word) => new Array<number>(count).fill(word)));
  const shares = tape.arena.matrix(counts.length, 1);
  elementsOf(shares).set(counts.map((count) => 1 / count));
  return scaleRows(tape, sumRows(tape, x, words, counts.length), constant(shares));
}

function createLayer(
  parameters: Parameters,
  layer: string,
  { size, innerSize, heads, epsilon, dropout: rate, attentionDropout }: Architecture,
  adapters: Adapters | undefined,
): TransformerLayer {
  function createProjection(name: string, inputs: number, outputs: number): Layer {
    const own = within(parameters, name);
    const weights = own.weights("weight", outputs, inputs, TRAINABLE, { outliers: true, passesGradient: !!adapters });
    const bias = own.table("bias", 1, outputs, TRAINABLE);
    const project: Layer = (tape, x) => linear(tape, x, weights, bias);
    if (!adapters) return project;
    const adapt = createAdapter(within(adapters.parameters, name), inputs, outputs, adapters.rank);
    return (tape, x) => adapt(tape, x, project(tape, x));
  }

  /** norm(x + drop(output(inner(input(x))))), where `inner` takes `before` columns and gives `after`. */
  function createSublayer(name: string, before: number, after: number, inner: TransformerLayer): TransformerLayer {
    const input = createProjection(`${layer}.${name}.input`, size, before);
    const output = createProjection(`${layer}.${name}.output`, after, size);
    const normalize = createLayerNorm(within(parameters, `${layer}.${name}.norm`), size, epsilon);
    return (tape, x, lengths) => {
      const change = output(tape, inner(tape, input(tape, x), lengths));
      return normalize(tape, add(tape, x, dropout(tape, change, rate)));
    };
  }

  const attend = createSublayer("attention", 3 * size, size, (tape, x, lengths) =>
    selfAttention(tape, x, lengths, { heads, dropout: attentionDropout }),
  );
  const feedForward = createSublayer("feedForward", innerSize, innerSize, gelu);
  return (tape, x, lengths) => feedForward(tape, attend(tape, x, lengths), lengths);
}

/** Outside training, runs a layer on a few windows at a time and writes its output over its input. */
function inGroups(layer: TransformerLayer): TransformerLayer {
  return (tape, x, lengths) => {
    if (tape.training) return layer(tape, x, lengths);
    for (let window = 0, row = 0; window < lengths.length; ) {
      const first = window;
      let rows = lengths[window++];
      while (rows + lengths[window] <= GROUP_ROWS) rows += lengths[window++];
      const group = view(x, (matrix) => rowsOf(matrix, row, rows));
      tape.arena.scoped(() => {
        copy(tape.kernels, group.value, layer(tape, group, lengths.slice(first, window)).value);
      });
      row += rows;
    }
    return x;
  };
}
