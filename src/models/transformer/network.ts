// Puts a transformer in front of any family's network. A parser and its pruner read the vectors of one pass.
import { elementsOf, type Matrix } from "../../nn/matrix.ts";
import { frozen, type Parameters, within } from "../../nn/parameters.ts";
import { constant, Tape, type Tensor } from "../../nn/tape.ts";
import type { Example, Network } from "../network.ts";
import { TRANSFORMER_SCOPE, type TransformerDefinition } from "./definition.ts";
import { createTransformer } from "./transformer.ts";

const savedVectors = ({ prepared }: Example): Float32Array | undefined => prepared?.vectors;

export function withTransformer(network: Network, definition: TransformerDefinition, parameters: Parameters): Network {
  const { architecture, layersAveraged, fineTuned } = definition;
  const own = within(parameters, TRANSFORMER_SCOPE);
  const transform = createTransformer(fineTuned ? own : frozen(own), architecture, layersAveraged);

  function vectorsOf(tape: Tape, examples: readonly Example[]): Tensor {
    const saved = examples.map(savedVectors);
    if (saved.every((vectors) => vectors !== undefined)) return constant(joined(tape, saved, architecture.size));
    const sentences = examples.map(({ subwords }) => {
      if (!subwords) throw new TypeError("A model with a transformer takes examples with subwords.");
      return subwords;
    });
    // A frozen transformer has neither dropout nor gradients.
    return transform(fineTuned ? tape : new Tape(tape.kernels, tape.arena), sentences);
  }

  return {
    loss: (tape, examples, subnetwork) => network.loss(tape, examples, subnetwork, vectorsOf(tape, examples)),
    predict: (tape, examples, options) => network.predict(tape, examples, options, vectorsOf(tape, examples)),
    prepare(tape, examples) {
      if (fineTuned) return network.prepare?.(tape, examples) ?? [];
      const ready = examples.every(savedVectors) ? examples : withSaved(examples, vectorsOf(tape, examples));
      const others = network.prepare?.(tape, ready, vectorsOf(tape, ready)) ?? [];
      return ready.map((example, index) => ({ ...others[index], vectors: savedVectors(example) }));
    },
  };
}

/** Each example, with its rows of the batch's vectors in memory that outlasts the batch. */
function withSaved(examples: readonly Example[], { value }: Tensor): Example[] {
  const saved = new Float32Array(new SharedArrayBuffer(4 * value.rows * value.cols));
  saved.set(elementsOf(value));
  let next = 0;
  return examples.map((example) => {
    const start = next;
    next += (example.forms.length + 1) * value.cols;
    return { ...example, prepared: { vectors: saved.subarray(start, next) } };
  });
}

function joined(tape: Tape, parts: readonly Float32Array[], size: number): Matrix {
  const matrix = tape.arena.matrix(
    parts.reduce((rows, part) => rows + part.length / size, 0),
    size,
  );
  let next = matrix.offset;
  for (const part of parts) {
    matrix.values.set(part, next);
    next += part.length;
  }
  return matrix;
}
