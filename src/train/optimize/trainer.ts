// A network under training, on all its threads.
import { RootwardError } from "../../document/errors.ts";
import { dealEvenly } from "../../models/batches.ts";
import { FAMILIES, networkSpecsOf } from "../../models/families.ts";
import type { BareModel } from "../../models/lists.ts";
import {
  type Example,
  type Prediction,
  type PredictOptions,
  type Subnetwork,
  unannotated,
} from "../../models/network.ts";
import { inTransformer } from "../../models/transformer/definition.ts";
import { type Kernels, Precision } from "../../nn/kernels.ts";
import { loadParameters } from "../../nn/parameters.ts";
import { createTrainable, startFrom, type Trainable } from "../../nn/trainable.ts";
import type { Host } from "../../pipeline/host.ts";
import { subwordCount } from "../data/batching.ts";
import type { TrainingSettings } from "../settings.ts";
import { STEPS, type Step, type Threads } from "./steps.ts";
import { type SharedTraining, type TrainingTasks, trainingTasks } from "./tasks.ts";

/** UD's rules are slow to enforce on a network that is still learning, so they hold only if the run is `finished`. */
type Asked = Partial<Pick<Subnetwork, "given"> & Pick<PredictOptions, "order" | "confidence"> & { finished: boolean }>;

export interface Trainer {
  readonly parameters: readonly Trainable[];
  readonly subnetworks: readonly Subnetwork[];
  /** Must follow any change to the parameters from outside, their first values included. */
  refresh(): Promise<void>;
  /** The examples, with what the network's frozen parts say about them. */
  prepare(examples: readonly Example[]): Promise<Example[]>;
  step: Step;
  /** Parses as a user would, with the averaged weights and only the given columns. */
  predict(examples: readonly Example[], asked?: Asked): Promise<Prediction[]>;
  close(): Promise<void>;
}

/** The model gives the values of the parameters that are not trained, and the first values of a transformer's. */
export async function startTrainer(
  host: Host,
  kernels: Kernels,
  { definition, floats }: BareModel,
  settings: TrainingSettings,
  threads: number,
): Promise<Trainer> {
  const { seed, products, averaging, optimizer } = settings;
  const precision = products === "auto" ? kernels.trainingPrecision : Precision[products];
  const specs = networkSpecsOf(definition);
  const isAdam = optimizer.name === "adam";
  const options = { seed, threads: isAdam ? threads : 1, precision, averaged: averaging > 0, withMoments: isAdam };
  const parameters = specs
    .filter(({ initializer }) => initializer)
    .map((spec) => {
      const parameter = createTrainable(kernels, spec, options);
      if (inTransformer(spec)) startFrom(parameter, floats(spec));
      return parameter;
    });
  const cost = ({ value, packed }: Trainable): number => value.rows * value.cols * (packed ? 1.4 : 1);
  const shared: SharedTraining = {
    definition,
    fixed: loadParameters(
      kernels,
      specs.filter(({ initializer }) => !initializer),
      floats,
      precision,
    ),
    byThread: dealEvenly(parameters, cost, threads).map((indices) => indices.map((index) => parameters[index])),
  };
  const local = trainingTasks(kernels, shared);
  const workers =
    threads > 1
      ? await host.startWorkers<TrainingTasks>({ role: "train", kernels: kernels.handle, shared }, threads - 1)
      : null;

  /** This thread takes the first share, once the others are on their way. */
  const onEveryThread: Threads["run"] = (task, inputOf) => {
    const others = workers
      ? Array.from({ length: threads - 1 }, (_, index) => workers.run(task, inputOf(index + 1)))
      : [];
    const own = (async () => local[task](inputOf(0) as never) as never)();
    return Promise.all([own, ...others]);
  };
  const step = STEPS[optimizer.name]({ count: threads, run: onEveryThread }, settings);

  /** Splits the examples between the threads, and puts their results back in order. */
  async function spread<Result>(
    examples: readonly Example[],
    run: (handOf: (thread: number) => Example[]) => Promise<Result[][]>,
  ): Promise<Result[]> {
    const hands = dealEvenly(examples, subwordCount, threads);
    const results = new Array<Result>(examples.length);
    for (const [thread, own] of (await run((thread) => hands[thread].map((index) => examples[index]))).entries()) {
      for (const [place, index] of hands[thread].entries()) results[index] = own[place];
    }
    return results;
  }

  return {
    parameters,
    subnetworks: FAMILIES[definition.settings.family].subnetworksOf(definition),

    async refresh() {
      await onEveryThread("pack", (thread) => ({ thread, use: "training" }));
    },

    async prepare(examples) {
      const prepared = await spread(examples, (handOf) =>
        onEveryThread("prepare", (thread) => ({ examples: handOf(thread) })),
      );
      return examples.map((example, index) => ({ ...example, prepared: prepared[index] }));
    },

    async step(lesson) {
      const losses = await step(lesson).catch((error: unknown) => {
        throw error instanceof RootwardError && error.code === "DECODE_BAD_SCORE" ? diverged(lesson.number) : error;
      });
      if (!losses.every(Number.isFinite)) throw diverged(lesson.number);
      return losses;
    },

    async predict(examples, { given: columns, order = definition.settings.order, confidence = false, finished } = {}) {
      await onEveryThread("pack", (thread) => ({ thread, use: "evaluation" }));
      const own = finished ? definition.settings : { ...definition.settings, rules: false };
      const options = { order, confidence, projective: false, entities: true, settings: own };
      const inputs = examples.map((example) => unannotated(example, columns));
      return spread(inputs, (handOf) => onEveryThread("predict", (thread) => ({ examples: handOf(thread), options })));
    },

    close: async () => workers?.close(),
  };
}

function diverged(batch: number): RootwardError {
  const remedy = "Start again with a lower rate, such as optimizer.rate=0.0005.";
  return new RootwardError("TRAINING_DIVERGED", `The loss is no longer a finite number at batch ${batch}. ${remedy}`);
}
