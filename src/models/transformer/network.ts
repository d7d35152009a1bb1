// Puts a transformer in front of any family's network. A parser and its pruner read the vectors of one pass.
import { elementsOf, type Matrix } from "../../nn/matrix.ts";
import { add, gatherRows } from "../../nn/operations.ts";
import { all, frozen, type Parameters, within } from "../../nn/parameters.ts";
import { constant, Tape, type Tensor } from "../../nn/tape.ts";
import { type Sources, sourceRows } from "../encoder/sources.ts";
import type { Example, Network } from "../network.ts";
import { ADAPTER_SCOPE, isFrozen, TRANSFORMER_SCOPE, type TransformerDefinition } from "./definition.ts";
import { createTransformer } from "./transformer.ts";

const savedVectors = ({ prepared }: Example): Float32Array | undefined => prepared?.vectors;

export function withTransformer(
  network: Network,
  definition: TransformerDefinition,
  sources: Sources,
  parameters: Parameters,
): Network {
  const { architecture, layersAveraged, fineTuned, pooling, adapterRank: rank } = definition;
  const [own, ofAdapters] = [TRANSFORMER_SCOPE, ADAPTER_SCOPE].map((scope) => within(parameters, scope));
  const transform = createTransformer(fineTuned ? own : frozen(own), architecture, layersAveraged, {
    pooling,
    adapters: rank ? { parameters: ofAdapters, rank } : undefined,
  });
  const shiftsOf = rank === undefined ? undefined : createShifts(ofAdapters, sources, architecture.size);

  function vectorsOf(tape: Tape, examples: readonly Example[]): Tensor {
    const saved = examples.map(savedVectors);
    if (saved.every((vectors) => vectors !== undefined)) return constant(joined(tape, saved, architecture.size));
    const sentences = examples.map(({ subwords }) => {
      if (!subwords) throw new TypeError("A model with a transformer takes examples with subwords.");
      return subwords;
    });
    // A frozen transformer has neither dropout nor gradients.
    return transform(
      isFrozen(definition) ? new Tape(tape.kernels, tape.arena) : tape,
      sentences,
      shiftsOf?.(tape, examples),
    );
  }

  return {
    loss: (tape, examples, subnetwork) => network.loss(tape, examples, subnetwork, vectorsOf(tape, examples)),
    predict: (tape, examples, options) => network.predict(tape, examples, options, vectorsOf(tape, examples)),
    prepare(tape, examples) {
      if (!isFrozen(definition)) return network.prepare?.(tape, examples) ?? [];
      const ready = examples.every(savedVectors) ? examples : withSaved(examples, vectorsOf(tape, examples));
      const others = network.prepare?.(tape, ready, vectorsOf(tape, ready)) ?? [];
      return ready.map((example, index) => ({ ...others[index], vectors: savedVectors(example) }));
    },
  };
}

/**
 * An adapted transformer is told each sentence's treebank and language, by a vector for each that is added to its input
 * (van der Goot & de Lhoneux 2021). The treebanks of a language share what they have in common through the second.
 */
function createShifts(
  parameters: Parameters,
  sources: Sources,
  size: number,
): (tape: Tape, examples: readonly Example[]) => Tensor {
  const tables = (["treebanks", "languages"] as const)
    .filter((list) => sources[list].length > 0)
    .map((list) => ({ list, table: parameters.table(list, sources[list].length, size, all(0)) }));
  return (tape, examples) =>
    tables.reduce(
      (sum, { list, table }) => add(tape, sum, gatherRows(tape, table, sourceRows(sources, list, examples))),
      constant(tape.zeros(examples.length, size)),
    );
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
