// The pieces of a training step. Any thread can do any share of any piece, and the result is the same.
import { buildNetwork } from "../models/families.ts";
import type { Example, ModelDefinition, Network } from "../models/network.ts";
import { inTransformer } from "../models/transformer/definition.ts";
import { Arena } from "../nn/arena.ts";
import type { Kernels } from "../nn/kernels.ts";
import type { ParameterValues, Weights } from "../nn/parameters.ts";
import { Random } from "../nn/random.ts";
import { Tape, type Tensor } from "../nn/tape.ts";
import {
  type AdamStep,
  applyAdam,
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

export type TrainingTasks = ParsingTasks & {
  /** Adds the examples' gradient to this share's, and returns their loss. */
  gradient(input: { share: number; examples: Example[]; keys: number[] }): number;
  /** Returns the squared length of this share of the whole gradient. */
  merge(input: { share: number }): number;
  update(input: { share: number; step: AdamStep; transformerRate: number; averageShare: number }): void;
  pack(input: { share: number; use: "training" | "evaluation" }): void;
};

export function trainingTasks(kernels: Kernels, { definition, fixed, shares }: SharedTraining): TrainingTasks {
  const arena = new Arena(kernels);
  const valuesAs = (use: (parameter: Trainable) => Tensor | Weights): ParameterValues =>
    new Map([...fixed, ...shares.flat().map((parameter) => [parameter.name, use(parameter)] as const)]);
  const networks: Network[] = [];

  return {
    ...parsingTasks(kernels, { definition, values: valuesAs(forEvaluation) }, arena),
    gradient({ share, examples, keys }) {
      if (examples.length === 0) return 0;
      networks[share] ??= buildNetwork(
        definition,
        valuesAs((parameter) => forTraining(parameter, share)),
      );
      return arena.scoped(() => {
        const tape = new Tape(kernels, arena, new Random(...keys, share));
        const loss = networks[share].loss(tape, examples);
        tape.backward();
        return loss;
      });
    },
    merge: ({ share }) => shares[share].reduce((total, parameter) => total + mergeGradients(kernels, parameter), 0),
    update({ share, step, transformerRate, averageShare }) {
      for (const parameter of shares[share]) {
        applyAdam(kernels, parameter, inTransformer(parameter) ? { ...step, rate: transformerRate } : step);
        packForTraining(kernels, parameter);
        if (averageShare > 0) blendAverage(kernels, parameter, averageShare);
      }
    },
    pack({ share, use }) {
      for (const parameter of shares[share])
        (use === "training" ? packForTraining : packForEvaluation)(kernels, parameter);
    },
  };
}
