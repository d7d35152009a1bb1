// How each optimiser shares a batch between threads.

import { dealEvenly, totalWords } from "../../models/batches.ts";
import type { Example, Subnetwork } from "../../models/network.ts";
import { subwordCount } from "../data/batching.ts";
import type { TrainingSettings } from "../settings.ts";
import type { TrainingTasks } from "./tasks.ts";

export interface Lesson {
  batch: readonly Example[];
  /** Batches are numbered from 1. */
  number: number;
  rate: number;
  subnetworks: readonly Subnetwork[];
}

/** Learns from a batch, and returns the loss of each subnetwork: NaN if the gradient is not finite. */
export type Step = (lesson: Lesson) => Promise<number[]>;

export interface Threads {
  readonly count: number;
  /** Runs the task once on each thread. */
  run<Name extends keyof TrainingTasks>(
    task: Name,
    inputOf: (thread: number) => Parameters<TrainingTasks[Name]>[0],
  ): Promise<ReturnType<TrainingTasks[Name]>[]>;
}

/** Weights move so little in one step that the average loses nothing by skipping some. */
const AVERAGE_EVERY = 5;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

function averageShareAt(number: number, averaging: number): number {
  // Early on the average forgets faster, so that it does not remember the random start.
  const kept = Math.min(averaging, number / (number + 9)) ** AVERAGE_EVERY;
  return averaging > 0 && number % AVERAGE_EVERY === 0 ? 1 - kept : 0;
}

/** Adam makes one update for the batch. Each thread takes a share of its sentences, then a share of the parameters. */
function adam(threads: Threads, settings: TrainingSettings): Step {
  const { seed, optimizer, averaging } = settings;
  return async ({ batch, number, rate, subnetworks }) => {
    const hands = dealEvenly(batch, subwordCount, threads.count).map((indices) => indices.map((index) => batch[index]));
    const losses = await threads.run("gradient", (thread) => ({
      thread,
      examples: hands[thread],
      subnetworks,
      keys: [seed, number],
    }));
    const divisor = settings.batch.meanOver === "words" ? totalWords(batch) : batch.length;
    const length = Math.sqrt(sum(await threads.run("merge", (thread) => ({ thread })))) / divisor;
    if (!Number.isFinite(length)) return subnetworks.map(() => Number.NaN);

    const gradientScale = (optimizer.clip > 0 ? Math.min(1, optimizer.clip / length) : 1) / divisor;
    await threads.run("update", (thread) => ({
      thread,
      step: { ...optimizer, number, rate, gradientScale },
      transformerRate: (rate / optimizer.rate) * settings.transformer.rate,
      averageShare: averageShareAt(number, averaging),
    }));
    return subnetworks.map((_, subnetwork) => sum(losses.map((ofThread) => ofThread[subnetwork])));
  };
}

/**
 * SGD makes an update for each sentence in turn, so only subnetworks go side by side. The last thread takes those left
 * over.
 */
function sgd(threads: Threads, { seed, optimizer, transformer, averaging }: TrainingSettings): Step {
  return async ({ batch, number, rate, subnetworks }) => {
    const losses = await threads.run("descend", (thread) => ({
      examples: thread < subnetworks.length ? batch : [],
      subnetworks: subnetworks.slice(thread, thread + 1 < threads.count ? thread + 1 : undefined),
      keys: [seed, number],
      rate,
      transformerRate: (rate / optimizer.rate) * transformer.rate,
      averageShare: averageShareAt(number, averaging),
    }));
    return losses.flat();
  };
}

export const STEPS: Record<TrainingSettings["optimizer"]["name"], typeof adam> = { adam, sgd };
