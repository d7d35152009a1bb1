// The tasks of a training step. Any thread can do any share of any task, and the result is the same.
import type { ModelDefinition } from "../../models/components.ts";
import { buildNetwork } from "../../models/families.ts";
import type { Example, Network, Subnetwork } from "../../models/network.ts";
import { inAdapters, inTransformer } from "../../models/transformer/definition.ts";
import { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { type AdamStep, applyAdam, applySgd } from "../../nn/optimizers.ts";
import type { ParameterValues, Weights } from "../../nn/parameters.ts";
import { Random } from "../../nn/random.ts";
import { Tape, type Tensor } from "../../nn/tape.ts";
import {
  blendAverage,
  forEvaluation,
  forTraining,
  mergeGradients,
  packForEvaluation,
  packForTraining,
  type Trainable,
} from "../../nn/trainable.ts";
import { type NetworkTasks, parsingTasks } from "../../pipeline/predictor.ts";

export interface SharedTraining {
  definition: ModelDefinition;
  /** The parameters that are not trained. */
  fixed: ParameterValues;
  /** The trained parameters, in as many lists of about equal size as there are threads. */
  byThread: Trainable[][];
}

interface Share {
  examples: readonly Example[];
  subnetworks: readonly Subnetwork[];
  /** These seed the random numbers of one batch, such as its dropout masks. */
  keys: number[];
}

export type TrainingTasks = NetworkTasks & {
  /** Adds the examples' gradient to this thread's, and returns the loss of each subnetwork. */
  gradient(input: Share & { thread: number }): number[];
  /** Returns the squared length of the gradient of this thread's parameters. */
  merge(input: { thread: number }): number;
  update(input: { thread: number; step: AdamStep; transformerRate: number; averageShare: number }): void;
  /** Updates the subnetworks after each example in turn, and returns the loss of each subnetwork. */
  descend(input: Share & { rate: number; transformerRate: number; averageShare: number }): number[];
  pack(input: { thread: number; use: "training" | "evaluation" }): void;
};

const hasTransformerRate = (parameter: Trainable): boolean => inTransformer(parameter) || inAdapters(parameter);

export function trainingTasks(kernels: Kernels, { definition, fixed, byThread }: SharedTraining): TrainingTasks {
  const arena = new Arena(kernels);
  const valuesAs = (use: (parameter: Trainable) => Tensor | Weights): ParameterValues =>
    new Map([...fixed, ...byThread.flat().map((parameter) => [parameter.name, use(parameter)] as const)]);
  const networks: Network[] = [];
  const usedRows = new Map<Trainable, Set<number>>();
  let notingRows: Network | undefined;

  const backpropagate = (
    network: Network,
    examples: readonly Example[],
    subnetwork: Subnetwork,
    random: Random,
  ): number =>
    arena.scoped(() => {
      const tape = new Tape(kernels, arena, random);
      const loss = network.loss(tape, examples, subnetwork);
      tape.backward();
      return loss;
    });

  function withUsedRows(parameter: Trainable): Tensor | Weights {
    if (parameter.sparse) usedRows.set(parameter, new Set());
    return { ...forTraining(parameter, 0), usedRows: usedRows.get(parameter) };
  }

  return {
    ...parsingTasks(kernels, { definition, values: valuesAs(forEvaluation) }, { arena, hasFixedWeights: false }),
    gradient({ thread, examples, subnetworks, keys }) {
      if (examples.length === 0) return subnetworks.map(() => 0);
      networks[thread] ??= buildNetwork(
        definition,
        valuesAs((parameter) => forTraining(parameter, thread)),
      );
      const random = new Random(...keys, thread);
      return subnetworks.map((subnetwork) => backpropagate(networks[thread], examples, subnetwork, random));
    },
    merge: ({ thread }) => byThread[thread].reduce((total, parameter) => total + mergeGradients(kernels, parameter), 0),
    update({ thread, step, transformerRate, averageShare }) {
      for (const parameter of byThread[thread]) {
        applyAdam(kernels, parameter, hasTransformerRate(parameter) ? { ...step, rate: transformerRate } : step);
        packForTraining(kernels, parameter);
        if (averageShare > 0) blendAverage(kernels, parameter, averageShare);
      }
    },
    descend({ examples, subnetworks, keys, rate, transformerRate, averageShare }) {
      notingRows ??= buildNetwork(definition, valuesAs(withUsedRows));
      const network = notingRows;
      return subnetworks.map((subnetwork) => {
        const own = byThread.flat().filter(({ name }) => name.startsWith(subnetwork.prefix));
        const random = new Random(...keys, subnetwork.prefix);
        let loss = 0;
        for (const example of examples.flatMap((whole) => network.divide?.(whole, subnetwork) ?? whole)) {
          loss += backpropagate(network, [example], subnetwork, random);
          for (const parameter of own) {
            applySgd(
              kernels,
              parameter,
              hasTransformerRate(parameter) ? transformerRate : rate,
              usedRows.get(parameter),
            );
            packForTraining(kernels, parameter);
          }
        }
        if (averageShare > 0) for (const parameter of own) blendAverage(kernels, parameter, averageShare);
        return loss;
      });
    },
    pack({ thread, use }) {
      for (const parameter of byThread[thread])
        (use === "training" ? packForTraining : packForEvaluation)(kernels, parameter);
    },
  };
}
