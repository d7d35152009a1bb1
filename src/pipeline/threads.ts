// Where jobs run: on the calling thread, or on workers that share one copy of each model's weights.
import type { MarkupFormat } from "../document/text-document.ts";
import type { ProseReader, ProseReaders, ReadingOptions, Stretch } from "../formats/markup/prose.ts";
import type { KernelsHandle } from "../nn/kernels.ts";
import { byObject } from "../text/forms/memo.ts";
import type { Host, WorkerOptions } from "./host.ts";
import { type Job, type JobResult, runJob, segment } from "./run-job.ts";
import { type Components, componentsOf, type LoadedModel, type SharedModel } from "./shared-model.ts";

export interface Threads {
  readonly count: number;
  /** An abort drops a job that has not begun. */
  run(model: LoadedModel, job: Job, signal?: AbortSignal): Promise<JobResult>;
  readProse(source: Markup, signal?: AbortSignal): Promise<ReadProse>;
  close(): Promise<void>;
}

export interface OwnThreads extends Threads {
  /** Settles once the workers have been launched. They then boot without any help from the calling thread. */
  readonly started: Promise<unknown>;
}

export interface Markup {
  text: string;
  from: MarkupFormat;
  options: ReadingOptions;
}

export interface ReadProse {
  stretches: Stretch[];
  whyEmpty: string;
}

export type ParsingTasks = {
  /** `model` tells the models apart. The first job brings its model, and other workers borrow it under `loan`. */
  runJob(input: { model: number; loan: number; lent: LentModel | null; job: Job }): Promise<JobResult>;
  readProse(source: Markup): Promise<ReadProse>;
};

export interface LentModel {
  kernels: KernelsHandle;
  shared: SharedModel;
}

export function startThreads(host: Host, count: number, options: Omit<WorkerOptions, "lend"> = {}): OwnThreads {
  const keys = new WeakMap<LoadedModel, number>();
  /** A model is held only while one of its jobs is out, so that its owner can drop it. */
  const loans = new Map<number, LentModel>();
  let jobs = 0;
  const workers = host.startWorkers<ParsingTasks>({ role: "parse" }, count, {
    ...options,
    lend: (key) => loans.get(key),
  });
  return {
    count,
    started: workers.catch(() => {}),
    async run(model, job, signal) {
      const [loan, lent] = [jobs++, { kernels: model.kernels.handle, shared: model.shared }];
      const key = keys.get(model) ?? loan;
      keys.set(model, key);
      loans.set(loan, lent);
      try {
        return await (await workers).run("runJob", { model: key, loan, lent: key === loan ? lent : null, job }, signal);
      } finally {
        loans.delete(loan);
      }
    },
    readProse: async (source, signal) => (await workers).run("readProse", source, signal),
    close: async () => (await workers).close(),
  };
}

/** A worker gets jobs only while the calling thread is between two of its own, so it must have some in reserve. */
const JOBS_IN_HAND = 3;
/** The calling thread can segment all the text for up to this many threads, so that no worker warms up a segmenter. */
const MAX_SERVED = 3;

/**
 * The calling thread is one of these threads, and does each job for which no worker has room. That spares one thread's
 * start, compilation and memory.
 */
export function shareWork(host: Host, count: number, isLong = false): OwnThreads {
  const workers = startThreads(host, count - 1, { tasksPerThread: JOBS_IN_HAND });
  // A worker's first job is slow, so unless the input is known to be long, it gets no other until that is done.
  let cold = isLong ? 0 : workers.count;
  let room = isLong ? JOBS_IN_HAND * workers.count : cold;
  let turn = workers.started;
  const closing = new AbortController();
  return {
    ...workers,
    count,
    async run(model, job, signal) {
      // Each job waits for a turn of its own, so that the workers' answers come in between.
      turn = turn.then(host.yieldTurn);
      await turn;
      for (const own of [signal, closing.signal]) own?.throwIfAborted();
      if (room === 0) return runJob(componentsHere(model), job);
      room--;
      const segmented =
        count <= MAX_SERVED ? segment(componentsHere(model), job.paragraphs, job.options.patterns) : undefined;
      return workers.run(model, { ...job, segmented }, signal).finally(() => {
        room += cold-- > 0 ? JOBS_IN_HAND : 1;
      });
    },
    close() {
      closing.abort();
      return workers.close();
    },
  };
}

/** Has a worker read some markup, and gives a reader that only repeats what the worker found. */
export async function readersAhead(threads: Threads, source: Markup, signal: AbortSignal): Promise<ProseReaders> {
  const { stretches, whyEmpty } = await threads.readProse(source, signal);
  const reader: ProseReader = (sink) => ({ push() {}, end: () => stretches.forEach(sink), whyEmpty: () => whyEmpty });
  return { [source.from]: reader };
}

/** The calling thread builds a model's components only if it does some of the model's work itself. */
export const componentsHere: (model: LoadedModel) => Components = byObject((model) =>
  componentsOf(model.kernels, model.shared, model.subwordsOf),
);
