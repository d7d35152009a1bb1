// The encoder of BERT (Devlin et al. 2019), which RoBERTa (Liu et al. 2019) and XLM-R (Conneau et al. 2020) share.

import { selfAttention } from "../../nn/attention.ts";
import { copy } from "../../nn/kernels.ts";
import { createLayerNorm } from "../../nn/layer-norm.ts";
import { type Layer, linear } from "../../nn/linear.ts";
import { rowsOf } from "../../nn/matrix.ts";
import { add, dropout, gatherRows, gelu } from "../../nn/operations.ts";
import { all, type Parameters, within } from "../../nn/parameters.ts";
import { type Tape, type Tensor, view } from "../../nn/tape.ts";
import type { Architecture } from "./architecture.ts";
import type { Subwords } from "./subwords.ts";
import { arrangeWindows } from "./windows.ts";

/** A row for the root and for each word, sentence after sentence. */
export type Transformer = (tape: Tape, sentences: readonly Subwords[]) => Tensor;

/** The rows of x are windows of the given lengths. */
type TransformerLayer = (tape: Tape, x: Tensor, lengths: readonly number[]) => Tensor;

/**
 * A group has enough rows to repay each pass over a layer's weights, and few enough to keep its activations in the
 * cache.
 */
const GROUP_ROWS = 192;

/** The pre-trained weights give every first value, so this initializer only marks a parameter as trainable. */
const TRAINABLE = all(0);

/** A word's vector is that of its first subword, averaged over the outputs of the last `layersAveraged` layers. */
export function createTransformer(
  parameters: Parameters,
  architecture: Architecture,
  layersAveraged: number,
): Transformer {
  const { size, epsilon } = architecture;
  // The table of subwords is never trained: it is half of the parameters, and a treebank would move only a few of its
  // rows.
  const subwords = parameters.table("subwords", architecture.subwords, size, null);
  const positions = parameters.table("positions", architecture.positions, size, TRAINABLE);
  const normalize = createLayerNorm(within(parameters, "norm"), size, epsilon);
  const layers = Array.from({ length: architecture.layers }, (_, depth) =>
    inGroups(createLayer(within(parameters, `layers.${depth}`), architecture)),
  );
  const averaged = Math.min(layersAveraged, layers.length);

  return (tape, sentences) => {
    const windows = arrangeWindows(sentences, architecture.positions);
    const input = add(tape, gatherRows(tape, subwords, windows.ids), gatherRows(tape, positions, windows.positions));
    let x = dropout(tape, normalize(tape, input), architecture.dropout);
    let mean: Tensor = { value: tape.zeros(windows.wordRows.length, size), gradient: null };
    for (const [depth, layer] of layers.entries()) {
      x = layer(tape, x, windows.lengths);
      if (depth >= layers.length - averaged)
        mean = add(tape, mean, gatherRows(tape, x, windows.wordRows), 1 / averaged);
    }
    return mean;
  };
}

function createLayer(parameters: Parameters, architecture: Architecture): TransformerLayer {
  const { size, innerSize, heads, epsilon, attentionDropout } = architecture;

  function createProjection(own: Parameters, inputs: number, outputs: number): Layer {
    const weights = own.weights("weight", outputs, inputs, TRAINABLE, { outliers: true });
    const bias = own.table("bias", 1, outputs, TRAINABLE);
    return (tape, x) => linear(tape, x, weights, bias);
  }

  /** norm(x + drop(output(inner(input(x))))), where `inner` takes `before` columns and gives `after`. */
  function createSublayer(name: string, before: number, after: number, inner: TransformerLayer): TransformerLayer {
    const input = createProjection(within(parameters, `${name}.input`), size, before);
    const output = createProjection(within(parameters, `${name}.output`), after, size);
    const normalize = createLayerNorm(within(parameters, `${name}.norm`), size, epsilon);
    return (tape, x, lengths) => {
      const change = output(tape, inner(tape, input(tape, x), lengths));
      return normalize(tape, add(tape, x, dropout(tape, change, architecture.dropout)));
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
