// A state for each word: shared BiLSTM layers, and then one branch of layers for the parser and one for the heads.
import * as z from "zod";
import { flag, group, layerCount, probability, size } from "../../document/setting-types.ts";
import { Activation } from "../../nn/kernels.ts";
import { createLinear } from "../../nn/linear.ts";
import { createLstm, type Lstm } from "../../nn/lstm.ts";
import { activate, add, addTo, gatherRows, multiplyElements } from "../../nn/operations.ts";
import { all, type Parameters, within } from "../../nn/parameters.ts";
import { keptRows, type RowFunction } from "../../nn/row-cache.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import type { Batch } from "./batch.ts";
import { createEmbedding, type EncoderInputs, embeddingSettings } from "./embeddings.ts";
import { type Sources, sourceRows } from "./sources.ts";

export const encoderSettings = embeddingSettings.extend({
  dropout: probability(0.3),
  dropoutMask: z.enum(["sentence", "element"]).default("sentence"),
  encoder: group({
    size: size(256),
    sharedLayers: layerCount(1),
    taggerLayers: layerCount(0),
    parserLayers: layerCount(2),
    highway: flag(false),
    residual: flag(true),
    recurrentDropout: probability(0.1),
  }),
});
type EncoderSettings = z.infer<typeof encoderSettings>;

/** Turns the output of the shared layers into a state for each position, in sequence order. */
interface Branch {
  readonly size: number;
  encode(tape: Tape, shared: Tensor, batch: Batch): Tensor;
}

export interface Encoder {
  /** The output of the shared layers, in time order. */
  encode(tape: Tape, batch: Batch): Tensor;
  branch(name: "tagger" | "parser"): Branch;
}

type Layer = (tape: Tape, x: Tensor, batch: Batch) => Tensor;

interface Stack {
  readonly size: number;
  readonly lstms: readonly Lstm[];
  readonly layers: readonly Layer[];
}

const run = (layers: readonly Layer[], tape: Tape, x: Tensor, batch: Batch): Tensor =>
  layers.reduce((sofar, layer) => layer(tape, sofar, batch), x);

export function createEncoder(parameters: Parameters, definition: EncoderInputs<EncoderSettings>): Encoder {
  const settings = definition.settings.encoder;
  const embedding = createEmbedding(parameters, definition);
  const outputs = 2 * settings.size;
  const isResidual = (inputs: number): boolean => settings.residual && inputs === outputs;

  function createStack(name: "shared" | "tagger" | "parser", size: number): Stack {
    const lstms: Lstm[] = [];
    const layers = Array.from({ length: settings[`${name}Layers`] }, (_, depth): Layer => {
      const [own, inputs] = [within(parameters, `encoder.${name}.${depth}`), depth === 0 ? size : outputs];
      // A few dimensions of a transformer's vectors are far larger than the rest, which int8 would then round away.
      const sensitive = name === "shared" && depth === 0 && definition.transformer !== undefined;
      const { recurrentDropout } = settings;
      const lstm = createLstm(own, { inputs, size: settings.size, recurrentDropout, bidirectional: true, sensitive });
      const layer = name === "shared" && settings.highway ? withHighway(own, lstm, inputs, outputs, sensitive) : lstm;
      lstms.push(lstm);
      return (tape, x, batch) => {
        const y = layer(tape, batch.dropInTimeOrder(tape, x), batch);
        return isResidual(inputs) ? addTo(tape, y, x) : y;
      };
    });
    return { size: layers.length === 0 ? size : outputs, lstms, layers };
  }

  const shared = createStack("shared", embedding.size);
  const beginsWithBareLstm = shared.layers.length > 0 && !settings.highway && !isResidual(embedding.size);
  const firstLayer =
    beginsWithBareLstm && embedding.ofForms ? byForm(shared.lstms[0], embedding.ofForms, definition.encoder) : null;
  return {
    encode(tape, batch) {
      const first = firstLayer?.(tape, batch);
      if (first) return run(shared.layers.slice(1), tape, first, batch);
      return run(shared.layers, tape, gatherRows(tape, embedding.embed(tape, batch), batch.toTimeOrder), batch);
    },
    branch(name) {
      const { size, layers } = createStack(name, shared.size);
      return { size, encode: (tape, x, batch) => gatherRows(tape, run(layers, tape, x, batch), batch.toSequenceOrder) };
    },
  };
}

/** A form's input sums take four times the room of its embedding, so fewer are kept. */
const KEPT_SUMS = 4096;

/**
 * In the first layer, the product with a word's input depends on its form alone, unless a treebank's vector is added.
 * So a word whose product is kept need not even be embedded. This gives null for a batch that it cannot serve.
 */
function byForm(lstm: Lstm, embed: RowFunction, sources: Sources): (tape: Tape, batch: Batch) => Tensor | null {
  const sumsOf = keptRows((tape, forms) => lstm.inputSums(tape, embed(tape, forms)), KEPT_SUMS);
  return (tape, batch) => {
    const addsNoVector = sourceRows(sources, "treebanks", batch.examples).every((row) => row < 0);
    const sums = addsNoVector ? sumsOf(tape, batch.forms) : null;
    return sums && lstm.fromSums(tape, sums.table, inTimeOrder(sums.rows, batch.toTimeOrder), batch);
  };
}

function inTimeOrder(rows: Int32Array, toTimeOrder: Int32Array): Int32Array {
  const ordered = new Int32Array(rows.length);
  for (let row = 0; row < rows.length; row++) ordered[row] = rows[toTimeOrder[row]];
  return ordered;
}

/** g ⊙ layer(x) + (1 − g) ⊙ tanh(Wₜx + bₜ), with g = σ(W_g x + b_g) (Srivastava et al. 2015). */
function withHighway(parameters: Parameters, layer: Layer, inputs: number, outputs: number, sensitive: boolean): Layer {
  const gate = createLinear(within(parameters, "gate"), inputs, outputs, { bias: all(0), sensitive });
  const bypass = createLinear(within(parameters, "bypass"), inputs, outputs, { bias: all(0), sensitive });
  return (tape, x, batch) => {
    const g = activate(tape, gate(tape, x), Activation.sigmoid);
    const around = activate(tape, bypass(tape, x), Activation.tanh);
    return add(tape, around, multiplyElements(tape, g, add(tape, layer(tape, x, batch), around, -1)));
  };
}
