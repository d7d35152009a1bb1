import type { ProseReader, ProseReaders } from "../formats/markup/prose.ts";
import type { ByteSource } from "../formats/safetensors.ts";
import type { TransformerDefinition, TransformerSource } from "../models/transformer/definition.ts";
import type { SubwordSplitter } from "../models/transformer/subwords.ts";
import type { Kernels, KernelsHandle } from "../nn/kernels.ts";
import type { ParameterValues } from "../nn/parameters.ts";
import type { Model } from "./model-file.ts";

export type Backend = "auto" | "native" | "wasm";

/** What a thread can be asked to do, by name. Inputs and results must survive being posted. */
export type Tasks = Record<string, (input: never, isCancelled: () => boolean) => unknown>;

export interface Workers<Offered extends Tasks> {
  /** Runs on whichever worker is free. An abort rejects the task, and drops it if it has not begun. */
  run<Name extends keyof Offered>(
    task: Name,
    input: Parameters<Offered[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Offered[Name]>>>;
  close(): Promise<void>;
}

/** A worker that parses borrows each model when a job first needs it. One that trains has its model from the start. */
export type WorkerSetup = { role: "parse" } | { role: "train"; kernels: KernelsHandle; shared: unknown };

export interface DownloadProgress {
  stage: "download";
  file: string;
  /** These count the bytes of this file that have come so far, and all that it has. */
  bytes: number;
  totalBytes: number;
}

export interface DownloadControls {
  onProgress?(progress: DownloadProgress): void;
  /** Hears what is about to be downloaded. */
  onNotice?(message: string): void;
  signal?: AbortSignal;
}

/** Where `openModel` finds each file of a pre-trained transformer. */
export interface TransformerFiles extends Record<"config" | "tokenizer", string> {
  /** The weights are in one file, or in several shards. */
  weights: string[];
  source: TransformerSource;
}

/** The parameters of a transformer that a model's file only names, and the splitter of words that goes with them. */
export interface LoadedTransformer {
  values: ParameterValues;
  split: SubwordSplitter;
}

/** Loads the transformer of a model without waiting, and adds the model's adapters into its weights. */
export type OpenTransformer = (model: Model, kernels: Kernels, precision: "int8" | "fp32") => LoadedTransformer;

/** All that the pipeline needs from its platform. */
export interface Host {
  readonly defaultThreads: number;
  /** `weightBytes` is the most that the model will take, for a host whose memory cannot grow. */
  loadKernels(backend: Backend, weightBytes?: number): Promise<Kernels>;
  openModel(model: string | URL, controls?: DownloadControls): Promise<ByteSource & { close(): void }>;
  /** Fetches the transformer that a model's file only names. `location` is where that was opened from, or null for bytes. */
  openTransformer(
    transformer: TransformerDefinition,
    location: string | URL | null,
    controls: DownloadControls,
  ): Promise<OpenTransformer>;
  /** Only a platform that can load the readers of markup without waiting has this. */
  loadReader?(name: keyof ProseReaders): ProseReader | undefined;
  /** Lets timers and I/O have their turn, on a platform where that costs no time. */
  yieldTurn?(): Promise<void>;
  /** Idle workers never keep a process alive. */
  startWorkers<Offered extends Tasks>(
    setup: WorkerSetup,
    count: number,
    options?: WorkerOptions,
  ): Promise<Workers<Offered>>;
}

export interface WorkerOptions {
  /** Gives a worker what it asks for by key, so that something large is posted once to each and not with every task. */
  lend?(key: number): unknown;
  /** Up to this many further threads start when all are busy, and stop when they have long been idle. */
  spareThreads?: number;
  /** A thread is sent up to this many tasks at once. The default is 1. */
  tasksPerThread?: number;
}
