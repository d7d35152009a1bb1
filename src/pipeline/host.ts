import type { ProseReaders } from "../formats/markup/prose.ts";
import type { ByteSource } from "../formats/safetensors.ts";
import type { TransformerSource } from "../models/transformer/definition.ts";
import type { Kernels, KernelsHandle } from "../nn/kernels.ts";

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

export interface WorkerSetup {
  role: "parse" | "train";
  kernels: KernelsHandle;
  /** What the role makes its tasks from. */
  shared: unknown;
}

export interface DownloadProgress {
  stage: "download";
  file: string;
  /** These count the bytes of this file that have come so far, and all that it has. */
  bytes: number;
  totalBytes: number;
}

export interface DownloadControls {
  onProgress?(progress: DownloadProgress): void;
  signal?: AbortSignal;
}

/** Where `openModel` finds each file of a pre-trained transformer. */
export interface TransformerFiles extends Record<"config" | "tokenizer", string> {
  /** One file, or the shards. */
  weights: string[];
  source: TransformerSource;
}

/** All that the pipeline needs from its platform. */
export interface Host {
  readonly defaultThreads: number;
  /** `weightBytes` is the most that the model will take, for a host whose memory cannot grow. */
  loadKernels(backend: Backend, weightBytes?: number): Promise<Kernels>;
  openModel(model: string | URL, controls?: DownloadControls): Promise<ByteSource & { close(): void }>;
  /** The frozen transformer of a model. `model` is where that was opened from, or null for bytes. */
  findTransformerAgain(
    source: TransformerSource,
    model: string | URL | null,
    controls: DownloadControls,
  ): Promise<TransformerFiles>;
  /** For a platform that can load the readers of markup without waiting. */
  loadReaders?(): ProseReaders;
  /** Lets timers and I/O have their turn, on a platform where that costs no time. */
  yieldTurn?(): Promise<void>;
  /** Idle workers never keep a process alive. */
  startWorkers<Offered extends Tasks>(setup: WorkerSetup, count: number): Promise<Workers<Offered>>;
}
