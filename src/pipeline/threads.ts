// Where jobs run: on the calling thread, or on workers that share one copy of each model's weights.
import type { MarkupFormat } from "../document/text-document.ts";
import type { ProseReader, ProseReaders, ReadingOptions, Stretch } from "../formats/markup/prose.ts";
import type { KernelsHandle } from "../nn/kernels.ts";
import type { Host } from "./host.ts";
import type { Job, JobResult } from "./run-job.ts";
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
  runJob(input: { model: number; job: Job }): Promise<JobResult>;
  readProse(source: Markup): Promise<ReadProse>;
};

export interface LentModel {
  kernels: KernelsHandle;
  shared: SharedModel;
}

export function startThreads(host: Host, count: number, spareThreads = 0): Threads {
  const models: LoadedModel[] = [];
  const lend = (key: number): LentModel => ({ kernels: models[key].kernels.handle, shared: models[key].shared });
  const workers = host.startWorkers<ParsingTasks>({ role: "parse" }, count, { lend, spareThreads });
  return {
    count,
    async run(model, job, signal) {
      if (!models.includes(model)) models.push(model);
      return (await workers).run("runJob", { model: models.indexOf(model), job }, signal);
    },
    readProse: async (source, signal) => (await workers).run("readProse", source, signal),
    close: async () => (await workers).close(),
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
