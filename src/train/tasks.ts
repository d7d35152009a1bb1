// The pieces of a training step. Any thread can do any share of any piece, and the result is the same.
import { buildNetwork } from "../models/families.ts";
import type { Example, ModelDefinition, Network, Part } from "../models/network.ts";
import { inTransformer } from "../models/transformer/definition.ts";
import { Arena } from "../nn/arena.ts";
import type { Kernels } from "../nn/kernels.ts";
import { type AdamStep, applyAdam, applySgd } from "../nn/optimizers.ts";
import type { ParameterValues, Weights } from "../nn/parameters.ts";
import { Random } from "../nn/random.ts";
import { Tape, type Tensor } from "../nn/tape.ts";
import {
  blendAverage,
  forEvaluation,
  forTraining,
  mergeGradients,
  packForEvaluation,
  packForTraining,
  type Trainable,
} from "../nn/trainable.ts";
import { type ParsingTasks, parsingTasks } from "../pipeline/predictor.ts";

export interface SharedTraining {
  definition: ModelDefinition;
  /** The parameters that are not trained. */
  fixed: ParameterValues;
  /** The others, in as many lists of about equal size as there are threads. */
  shares: Trainable[][];
}

interface Work {
  examples: readonly Example[];
  parts: readonly Part[];
  /** Of the random numbers. */
  keys: number[];
}

export type TrainingTasks = ParsingTasks & {
  /** Adds the examples' gradient to this share's, and returns the loss of each part. */
  gradient(input: Work & { share: number }): number[];
  /** Returns the squared length of this share of the whole gradient. */
  merge(input: { share: number }): number;
  update(input: { share: number; step: AdamStep; transformerRate: number; averageShare: number }): void;
  /** Updates the parts after each example in turn, and returns the loss of each part. */
  descend(input: Work & { rate: number; transformerRate: number; averageShare: number }): number[];
  pack(input: { share: number; use: "training" | "evaluation" }): void;
};

export function trainingTasks(kernels: Kernels, { definition, fixed, shares }: SharedTraining): TrainingTasks {
  const arena = new Arena(kernels);
  const valuesAs = (use: (parameter: Trainable) => Tensor | Weights): ParameterValues =>
    new Map([...fixed, ...shares.flat().map((parameter) => [parameter.name, use(parameter)] as const)]);
  const networks: Network[] = [];
  const usedRows = new Map<Trainable, Set<number>>();
  let notingRows: Network | undefined;

  const backpropagate = (network: Network, examples: readonly Example[], part: Part, random: Random): number =>
    arena.scoped(() => {
      const tape = new Tape(kernels, arena, random);
      const loss = network.loss(tape, examples, part);
      tape.backward();
      return loss;
    });

  function withUsedRows(parameter: Trainable): Tensor | Weights {
    if (parameter.sparse) usedRows.set(parameter, new Set());
    return { ...forTraining(parameter, 0), usedRows: usedRows.get(parameter) };
  }

  return {
    ...parsingTasks(kernels, { definition, values: valuesAs(forEvaluation) }, { arena, hasFixedWeights: false }),
    gradient({ share, examples, parts, keys }) {
      if (examples.length === 0) return parts.map(() => 0);
      networks[share] ??= buildNetwork(
        definition,
        valuesAs((parameter) => forTraining(parameter, share)),
      );
      const random = new Random(...keys, share);
      return parts.map((part) => backpropagate(networks[share], examples, part, random));
    },
    merge: ({ share }) => shares[share].reduce((total, parameter) => total + mergeGradients(kernels, parameter), 0),
    update({ share, step, transformerRate, averageShare }) {
      for (const parameter of shares[share]) {
        applyAdam(kernels, parameter, inTransformer(parameter) ? { ...step, rate: transformerRate } : step);
        packForTraining(kernels, parameter);
        if (averageShare > 0) blendAverage(kernels, parameter, averageShare);
      }
    },
    descend({ examples, parts, keys, rate, transformerRate, averageShare }) {
      notingRows ??= buildNetwork(definition, valuesAs(withUsedRows));
      const network = notingRows;
      return parts.map((part) => {
        const own = shares.flat().filter(({ name }) => name.startsWith(part.prefix));
        const random = new Random(...keys, part.prefix);
        let loss = 0;
        for (const example of examples.flatMap((whole) => network.divide?.(whole, part) ?? whole)) {
          loss += backpropagate(network, [example], part, random);
          for (const parameter of own) {
            applySgd(kernels, parameter, inTransformer(parameter) ? transformerRate : rate, usedRows.get(parameter));
            packForTraining(kernels, parameter);
          }
        }
        if (averageShare > 0) for (const parameter of own) blendAverage(kernels, parameter, averageShare);
        return loss;
      });
    },
    pack({ share, use }) {
      for (const parameter of shares[share])
        (use === "training" ? packForTraining : packForEvaluation)(kernels, parameter);
    },
  };
}
