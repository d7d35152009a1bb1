// Loading in Node, where a model can also be a language, or `auto`, or not be named at all.
import { RootwardError } from "../../document/errors.ts";
import { memoized } from "../../document/strings.ts";
import { type ByteSource, openSafetensors } from "../../formats/safetensors.ts";
import type { Kernels } from "../../nn/kernels.ts";
import type { Languages } from "../../pipeline/languages.ts";
import { checkLoadOptions, type LoadOptions, onlyModel, openModel } from "../../pipeline/load-parser.ts";
import { KNOWN_WORDS } from "../../pipeline/model-file.ts";
import { createPipeline, type Pipeline, type PipelineOptions } from "../../pipeline/pipeline.ts";
import { type LoadedModel, loadModelSync } from "../../pipeline/shared-model.ts";
import { shareWork } from "../../pipeline/threads.ts";
import { findIn, type WordFinder } from "../../text/forms/known-words.ts";
import { nodeHost } from "../host.ts";
import { packageRoot } from "../package.ts";
import { openByteSource } from "../read-files.ts";
import { createDetector, isDetectable } from "./detector.ts";
import {
  defaultModelFile,
  fileOf,
  fileOfModel,
  installedModels,
  isAuto,
  languageCode,
  READY_MODELS,
  readyModelNamed,
} from "./ready-models.ts";

export type ModelChoice = string | URL | Uint8Array | undefined;

/** Loads the models that a choice stands for. One loader holds one copy of each ready model, however it is asked for. */
export type ModelLoader = (model: ModelChoice) => Promise<Languages>;

const isInstalled = (code: string): boolean => installedModels().some((model) => model.code === code);

function remedyFor(code: string): string {
  if (isInstalled(code)) return `Use \`model\` ${code}, or name no model, so that each paragraph gets its own.`;
  if (READY_MODELS.some((model) => model.code === code)) return "Its model has been left out of this installation.";
  return "There is no ready model for it. Train one on a treebank with rootward train, and name that with `model`.";
}

function named(main: LoadedModel): Languages {
  const languages = onlyModel(main);
  const own = languageCode(languages.own);
  // A program that has been bundled has lost the detector's file.
  if (own === null || !packageRoot() || !isDetectable(own)) return languages;
  const { words } = main;
  const detector = createDetector({
    own,
    words,
    prefersOwn: true,
    wordsOfLanguage: () => undefined,
    hasModel: isInstalled,
  });
  return { ...languages, own, detector, remedyFor };
}

function reading<Result>(file: string, read: (source: ByteSource) => Result): Result {
  const source = openByteSource(file);
  try {
    return read(source);
  } finally {
    source.close();
  }
}

/** The detector looks at the words of many a language that it then rules out, so they are read without their model. */
const wordsInFile = (file: string): WordFinder =>
  findIn(reading(file, (source) => openSafetensors(source).bytes(KNOWN_WORDS)));

export function createModelLoader(options: LoadOptions = {}): ModelLoader {
  const { backend, precision, signal } = checkLoadOptions(options);
  const ready = new Map<string, LoadedModel>();
  let kernels: Kernels | undefined;

  /** `parse` is synchronous, so a ready model is loaded without waiting when its language first comes. */
  function readyModel(file: string): LoadedModel {
    const model = ready.get(file) ?? reading(file, (source) => loadModelSync(kernels as Kernels, source, precision));
    ready.set(file, model);
    return model;
  }

  function choosing(choice: "default" | "auto"): Languages {
    const files = new Map(installedModels().map((model) => [model.code, fileOf(model)]));
    if (choice === "default") defaultModelFile();
    const [own] = files.keys();
    if (own === undefined)
      throw new RootwardError(
        "FILE_UNREADABLE",
        "auto needs a ready model, and all were left out. Install them again.",
      );
    const hasModel = (code: string): boolean => files.has(code);
    const modelOf = (code: string) => (hasModel(code) ? readyModel(files.get(code) as string) : undefined);
    const main = modelOf(own) as LoadedModel;
    const wordsOf = memoized((code) => wordsInFile(files.get(code) as string));
    const wordsOfLanguage = (code: string) => (hasModel(code) ? wordsOf(code) : undefined);
    const detector = createDetector({
      own,
      words: main.words,
      prefersOwn: choice === "default",
      wordsOfLanguage,
      hasModel,
    });
    return { main, own, choice, detector, modelOf, remedyFor };
  }

  return async (model) => {
    const isReady = model === undefined || isAuto(model) || (typeof model === "string" && readyModelNamed(model));
    if (!isReady) return named(await openModel(nodeHost, model, options));
    signal?.throwIfAborted();
    kernels ??= await nodeHost.loadKernels(backend);
    if (model === undefined || isAuto(model)) return choosing(model === undefined ? "default" : "auto");
    return named(readyModel(fileOfModel(model as string)));
  };
}

export const pipelineOf = (languages: Languages, options: PipelineOptions): Pipeline =>
  createPipeline(nodeHost, languages, options);

const emitWarning = (message: string): void => process.emitWarning(message, "RootwardWarning");

export async function loadPipeline(model: ModelChoice, options: LoadOptions = {}): Promise<Pipeline> {
  const languages = await createModelLoader(options)(model);
  return pipelineOf(languages, { readers: options.readers, onNotice: options.onNotice ?? emitWarning });
}

/** Loads a pipeline whose calling thread shares the work. For a long input, the workers start while the model loads. */
export async function loadSharingPipeline(
  model: ModelChoice,
  options: LoadOptions,
  { isLong, threads = nodeHost.defaultThreads }: { isLong: boolean; threads: number | undefined },
): Promise<Pipeline> {
  const early = isLong && threads > 1 ? shareWork(nodeHost, threads, isLong) : undefined;
  await early?.started;
  try {
    return pipelineOf(await createModelLoader(options)(model), { onNotice: options.onNotice, sharesWork: true, early });
  } catch (error) {
    await early?.close();
    throw error;
  }
}
