// Where jobs run: on the calling thread, or on workers that share one copy of each model's weights.
import type { MarkupFormat } from "../document/text-document.ts";
import type { ProseReader, ProseReaders, ReadingOptions, Stretch } from "../formats/markup/prose.ts";
import type { KernelsHandle } from "../nn/kernels.ts";
import type { Host, WorkerOptions } from "./host.ts";
import { type Job, type JobResult, runJob } from "./run-job.ts";
import { type Components, componentsOf, type LoadedModel, type SharedModel } from "./shared-model.ts";

export interface Threads {
  readonly count: number;
  /** An abort drops a job that has not begun. */
  run(model: LoadedModel, job: Job, signal?: AbortSignal): Promise<JobResult>;
  readProse(source: Markup, signal?: AbortSignal): Promise<ReadProse>;
  close(): Promise<void>;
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
  /** `model` tells the models apart, and a worker that lacks this one borrows it under `loan`. */
  runJob(input: { model: number; loan: number; job: Job }): Promise<JobResult>;
  readProse(source: Markup): Promise<ReadProse>;
};

export interface LentModel {
  kernels: KernelsHandle;
  shared: SharedModel;
}

export function startThreads(host: Host, count: number, options: Omit<WorkerOptions, "lend"> = {}): Threads {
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
    async run(model, job, signal) {
      const loan = jobs++;
      const key = keys.get(model) ?? loan;
      keys.set(model, key);
      loans.set(loan, { kernels: model.kernels.handle, shared: model.shared });
      try {
        return await (await workers).run("runJob", { model: key, loan, job }, signal);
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

/**
 * The calling thread is one of these threads. It does each job for which no worker has room, and all jobs until the
 * first worker has started. That spares one thread's start, compilation and memory.
 */
export function shareWork(host: Host, count: number): Threads {
  const workers = startThreads(host, count - 1, { tasksPerThread: JOBS_IN_HAND });
  let isStarted = false;
  let room = 0;
  const makeRoom = (): number => (room += JOBS_IN_HAND * workers.count);
  return {
    ...workers,
    count,
    async run(model, job, signal) {
      // A job without text has a worker load the model. If that fails, the workers get no other.
      if (!isStarted) workers.run(model, { ...job, paragraphs: [], examples: [] }).then(makeRoom, () => {});
      isStarted = true;
      if (room === 0) return runJob(componentsHere(model), job);
      room--;
      return workers.run(model, job, signal).finally(() => room++);
    },
  };
}

/** Has a worker read some markup, and gives a reader that only repeats what the worker found. */
export async function readersAhead(threads: Threads, source: Markup, signal: AbortSignal): Promise<ProseReaders> {
  const { stretches, whyEmpty } = await threads.readProse(source, signal);
  const reader: ProseReader = (sink) => ({ push() {}, end: () => stretches.forEach(sink), whyEmpty: () => whyEmpty });
  return { [source.from]: reader };
}

const ownComponents = new WeakMap<LoadedModel, Components>();

/** The calling thread builds a model's components only if it does some of the model's work itself. */
export function componentsHere(model: LoadedModel): Components {
  const components = ownComponents.get(model) ?? componentsOf(model.kernels, model.shared);
  ownComponents.set(model, components);
  return components;
}
