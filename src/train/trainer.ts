// Data-parallel training: each thread takes a share of the batch, then a share of the parameters.
import { RootwardError } from "../document/errors.ts";
import { parameterSpecsOf } from "../models/families.ts";
import { type Example, type ModelDefinition, type Prediction, unannotated } from "../models/network.ts";
import { inTransformer } from "../models/transformer/definition.ts";
import { type Kernels, Precision } from "../nn/kernels.ts";
import { loadParameters, type ParameterSpec } from "../nn/parameters.ts";
import { createTrainable, startFrom, type Trainable } from "../nn/trainable.ts";
import { dealEvenly } from "../pipeline/batches.ts";
import type { Host } from "../pipeline/host.ts";
import { rowCount } from "./batching.ts";
import { totalWords } from "./data.ts";
import type { TrainingSettings } from "./settings.ts";
import { type SharedTraining, type TrainingTasks, trainingTasks } from "./tasks.ts";

export interface Trainer {
  readonly parameters: readonly Trainable[];
  /** Must follow any change to the parameters from outside, their first values included. */
  refresh(): Promise<void>;
  /** The examples, with what the network's frozen parts say about them. */
  prepare(examples: readonly Example[]): Promise<Example[]>;
  /** Learns from the batch with this number, counted from 1, and returns its loss. */
  step(batch: readonly Example[], number: number, rate: number): Promise<number>;
  /** Parses as a user would, with the averaged weights. */
  predict(examples: readonly Example[]): Promise<Prediction[]>;
  close(): Promise<void>;
}

export interface TrainerSetup {
  definition: ModelDefinition;
  settings: TrainingSettings;
  threads: number;
  /** The values of the parameters that are not trained, and the first values of a transformer's. */
  given(spec: ParameterSpec): Float32Array;
}

/** Weights move so little in one step that the average loses nothing by skipping some. */
const AVERAGE_EVERY = 5;

type Input<Name extends keyof TrainingTasks> = Parameters<TrainingTasks[Name]>[0];
type Output<Name extends keyof TrainingTasks> = ReturnType<TrainingTasks[Name]>;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

export async function startTrainer(
  host: Host,
  kernels: Kernels,
  { definition, settings, threads, given }: TrainerSetup,
): Promise<Trainer> {
  const { seed, products, averaging, optimizer } = settings;
  const precision = products === "auto" ? kernels.trainingPrecision : Precision[products];
  const specs = parameterSpecsOf(definition);
  const parameters = specs
    .filter(({ initializer }) => initializer)
    .map((spec) => {
      const parameter = createTrainable(kernels, spec, { seed, shares: threads, precision, averaged: averaging > 0 });
      if (inTransformer(spec)) startFrom(parameter, given(spec));
      return parameter;
    });
  const work = ({ value, packed }: Trainable): number => value.rows * value.cols * (packed ? 1.4 : 1);
  const shared: SharedTraining = {
    definition,
    fixed: loadParameters(
      kernels,
      specs.filter(({ initializer }) => !initializer),
      given,
      precision,
    ),
    shares: dealEvenly(parameters, work, threads).map((indices) => indices.map((index) => parameters[index])),
  };
  const local = trainingTasks(kernels, shared);
  const workers =
    threads > 1
      ? await host.startWorkers<TrainingTasks>({ role: "train", kernels: kernels.handle, shared }, threads - 1)
      : null;

  /** This thread takes the first share, once the others are on their way. */
  async function onEveryThread<Name extends keyof TrainingTasks>(
    task: Name,
    inputOf: (share: number) => Input<Name>,
  ): Promise<Output<Name>[]> {
    const others = workers
      ? Array.from({ length: threads - 1 }, (_, index) => workers.run(task, inputOf(index + 1)))
      : [];
    const own = (async () => local[task](inputOf(0) as never) as Output<Name>)();
    return Promise.all([own, ...others]);
  }

  /** Splits the examples between the threads, and puts their results back in order. */
  async function spread<Result>(
    examples: readonly Example[],
    run: (handOf: (share: number) => Example[]) => Promise<Result[][]>,
  ): Promise<Result[]> {
    const hands = dealEvenly(examples, rowCount, threads);
    const results = new Array<Result>(examples.length);
    for (const [share, own] of (await run((share) => hands[share].map((index) => examples[index]))).entries()) {
      for (const [place, index] of hands[share].entries()) results[index] = own[place];
    }
    return results;
  }

  return {
    parameters,

    async refresh() {
      await onEveryThread("pack", (share) => ({ share, use: "training" }));
    },

    async prepare(examples) {
      const prepared = await spread(examples, (handOf) =>
        onEveryThread("prepare", (share) => ({ examples: handOf(share) })),
      );
      return examples.map((example, index) => ({ ...example, prepared: prepared[index] }));
    },

    async step(batch, number, rate) {
      const hands = dealEvenly(batch, rowCount, threads).map((indices) => indices.map((index) => batch[index]));
      const losses = await onEveryThread("gradient", (share) => ({
        share,
        examples: hands[share],
        keys: [seed, number],
      })).catch((error: unknown) => {
        throw error instanceof RootwardError && error.code === "DECODE_BAD_SCORE" ? diverged(number) : error;
      });
      const divisor = settings.batch.meanOver === "words" ? totalWords(batch) : batch.length;
      const length = Math.sqrt(sum(await onEveryThread("merge", (share) => ({ share })))) / divisor;
      if (!Number.isFinite(sum(losses) + length)) throw diverged(number);

      const gradientScale = (optimizer.clip > 0 ? Math.min(1, optimizer.clip / length) : 1) / divisor;
      // Early on the average forgets faster, so that it does not remember the random start.
      const kept = Math.min(averaging, number / (number + 9)) ** AVERAGE_EVERY;
      const averageShare = averaging > 0 && number % AVERAGE_EVERY === 0 ? 1 - kept : 0;
      await onEveryThread("update", (share) => ({
        share,
        step: { ...optimizer, number, rate, gradientScale },
        transformerRate: (rate / optimizer.rate) * settings.transformer.rate,
        averageShare,
      }));
      return sum(losses);
    },

    async predict(examples) {
      await onEveryThread("pack", (share) => ({ share, use: "evaluation" }));
      const options = {
        order: definition.settings.order,
        projective: false,
        confidence: true,
        settings: definition.settings,
      };
      return spread(examples.map(unannotated), (handOf) =>
        onEveryThread("predict", (share) => ({ examples: handOf(share), options })),
      );
    },

    close: async () => workers?.close(),
  };
}

function diverged(batch: number): RootwardError {
  const remedy = "Start again with a lower rate, such as --set optimizer.rate=0.0005.";
  return new RootwardError("TRAINING_DIVERGED", `The loss is no longer a finite number at batch ${batch}. ${remedy}`);
}
