// Runs a network on one thread, in batches of sentences of about the same length.
import { isBadData } from "../document/passed-over.ts";
import { cutIntoBatches, wordCount } from "../models/batches.ts";
import type { ModelDefinition } from "../models/components.ts";
import { buildNetwork } from "../models/families.ts";
import {
  type Example,
  emptyPrediction,
  type Prediction,
  type PredictOptions,
  type Prepared,
} from "../models/network.ts";
import { Arena } from "../nn/arena.ts";
import type { Kernels } from "../nn/kernels.ts";
import type { ParameterValues } from "../nn/parameters.ts";
import { Tape } from "../nn/tape.ts";
import { markRemoverFor } from "../text/forms/optional-marks.ts";

/** A batch has enough words to repay each pass over the weights, and few enough to keep activations in the cache. */
const BATCH_WORDS = 750;

/** Plain data over shared memory, which can be posted to a worker without copying the weights. */
export interface SharedModel {
  definition: ModelDefinition;
  values: ParameterValues;
}

export type NetworkTasks = {
  /** With `reportsFaults`, a sentence whose constraints cannot be met does not fail the others. */
  predict(input: { examples: readonly Example[]; options: PredictOptions; reportsFaults?: boolean }): Prediction[];
  prepare(input: { examples: readonly Example[] }): Prepared[];
};

export function parsingTasks(
  kernels: Kernels,
  { definition, values }: SharedModel,
  { arena = new Arena(kernels), hasFixedWeights = true } = {},
): NetworkTasks {
  const network = buildNetwork(definition, values);
  const withoutMarks = markRemoverFor(definition.spelling);
  const tape = new Tape(kernels, arena);
  tape.hasFixedWeights = hasFixedWeights;

  function unmarked(example: Example): Example {
    const forms = withoutMarks(example.forms);
    return forms === example.forms ? example : { ...example, forms };
  }

  /**
   * Sentences of a length go together, so that every step of an LSTM has many rows. The longest go first, which leaves
   * the last and smallest batch to those that take the fewest steps.
   */
  function inBatches<Result>(examples: readonly Example[], run: (batch: Example[]) => Result[]): Result[] {
    const results = new Array<Result>(examples.length);
    const lengths = Int32Array.from(examples, wordCount);
    const order = Array.from(lengths.keys())
      .filter((index) => lengths[index] > 0)
      .sort((a, b) => lengths[b] - lengths[a]);
    for (const batch of cutIntoBatches(order, (index) => lengths[index], BATCH_WORDS)) {
      const own = arena.scoped(() => run(Array.from(batch, (index) => unmarked(examples[index]))));
      batch.forEach((index, place) => {
        results[index] = own[place];
      });
    }
    return results;
  }

  function predictEach(batch: readonly Example[], options: PredictOptions): Prediction[] {
    try {
      return arena.scoped(() => network.predict(tape, batch, options));
    } catch (error) {
      if (!isBadData(error)) throw error;
      if (batch.length > 1) return batch.flatMap((example) => predictEach([example], options));
      return [{ ...emptyPrediction(), fault: { code: error.code, message: error.message } }];
    }
  }

  return {
    predict: ({ examples, options, reportsFaults }) =>
      Array.from(
        inBatches(examples, (batch) =>
          reportsFaults ? predictEach(batch, options) : network.predict(tape, batch, options),
        ),
        (prediction) => prediction ?? emptyPrediction(),
      ),
    prepare: ({ examples }) => inBatches(examples, (batch) => network.prepare?.(tape, batch) ?? []),
  };
}
