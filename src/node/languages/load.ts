// Loading in Node, where a model can also be a language, or `auto`, or not be named at all.
import { RootwardError } from "../../document/errors.ts";
import { nameOfLanguage } from "../../document/language-names.ts";
import { memoized } from "../../document/strings.ts";
import { openSafetensors } from "../../formats/safetensors.ts";
import type { Languages } from "../../pipeline/languages.ts";
import { checkLoadOptions, type LoadOptions, onlyModel, openModel } from "../../pipeline/load-parser.ts";
import { KNOWN_WORDS } from "../../pipeline/model-file.ts";
import { createPipeline, type Pipeline, type PipelineOptions } from "../../pipeline/pipeline.ts";
import type { LoadedModel } from "../../pipeline/shared-model.ts";
import { shareWork } from "../../pipeline/threads.ts";
import { findIn, type WordFinder } from "../../text/forms/known-words.ts";
import { nodeHost } from "../host.ts";
import { reading } from "../model-parts.ts";
import { packageRoot } from "../package.ts";
import { openByteSource } from "../read-files.ts";
import { createDetector, isDetectable } from "./detector.ts";
import { ReadyLoader } from "./ready-loader.ts";
import {
  DEFAULT_MODEL,
  fileOf,
  fileOfModel,
  installedModels,
  isAuto,
  LARGE_MODELS,
  languageCode,
  type ReadyModel,
  readyModelNamed,
  SMALL_MODELS,
  speaks,
} from "./ready-models.ts";

export type ModelChoice = string | URL | Uint8Array | undefined;

/** Loads the models that a choice stands for. One loader holds one copy of each ready model, however it is asked for. */
export type ModelLoader = (model: ModelChoice | ReadyModel) => Promise<Languages>;

const modelFor = (code: string, models: readonly ReadyModel[]): ReadyModel | undefined =>
  models.find((model) => speaks(model, code));

const isInstalled = (code: string): boolean => modelFor(code, installedModels()) !== undefined;

function remedyFor(code: string): string {
  if (isInstalled(code)) return `Use \`model\` ${code}, or name no model, so that each paragraph gets its own.`;
  const large = modelFor(code, installedModels(true));
  if (large) {
    const remedy = `Use \`model\` ${large.code}, which downloads 1.1 GB once, or \`large\` and no model for all languages, 1.6 GB.`;
    return `${nameOfLanguage(code)} has only a large model. ${remedy}`;
  }
  if (modelFor(code, SMALL_MODELS)) return "Its model has been left out of this installation.";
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

/** The detector looks at the words of many a language that it then rules out, so they are read without their model. */
function wordsOfSmall(code: string): WordFinder | undefined {
  const model = modelFor(code, installedModels());
  return (
    model && findIn(reading(openByteSource(fileOf(model)), (source) => openSafetensors(source).bytes(KNOWN_WORDS)))
  );
}

const isReadyModel = (model: ModelChoice | ReadyModel): model is ReadyModel =>
  [SMALL_MODELS, LARGE_MODELS].some((models) => models.includes(model as ReadyModel));

export function createModelLoader(options: LoadOptions = {}): ModelLoader {
  const { large, ...checked } = checkLoadOptions(options);
  const loader = new ReadyLoader(checked);

  async function choosing(choice: "default" | "auto"): Promise<Languages> {
    const models = installedModels(large);
    if (choice === "default") fileOfModel(DEFAULT_MODEL, large);
    if (models.length === 0)
      throw new RootwardError(
        "FILE_UNREADABLE",
        "auto needs a ready model, and all were left out. Install them again.",
      );
    await loader.prepare(models);
    const [main, own] = [loader.modelOf(models[0]), models[0].code];
    const readyFor = memoized((code) => modelFor(code, models) ?? null);
    const wordsOf = memoized((code) => wordsOfSmall(code) ?? null);
    const detector = createDetector({
      own,
      words: main.words,
      prefersOwn: choice === "default",
      wordsOfLanguage: (code) => wordsOf(code) ?? undefined,
      hasModel: (code) => readyFor(code) !== null,
    });
    function modelOf(code: string): LoadedModel | undefined {
      const ready = readyFor(code);
      return ready ? loader.modelOf(ready) : undefined;
    }
    return { main, own, choice, detector, modelOf, remedyFor };
  }

  return async (model) => {
    if (model === undefined || isAuto(model)) return choosing(model === undefined ? "default" : "auto");
    const ready = isReadyModel(model) ? model : typeof model === "string" && readyModelNamed(model, large);
    if (!ready) {
      const file = typeof model === "string" ? fileOfModel(model, large) : (model as URL | Uint8Array);
      return named(await openModel(nodeHost, file, options));
    }
    await loader.prepare([ready]);
    const main = loader.modelOf(ready);
    // A named model is sure to be used, so a fault in its transformer shows now and not in the middle of a text.
    void main.shared;
    return named(main);
  };
}

export const pipelineOf = (languages: Languages, options: PipelineOptions): Pipeline =>
  createPipeline(nodeHost, languages, options);

const emitWarning = (message: string): void => process.emitWarning(message, "RootwardWarning");

export async function loadPipeline(model: ModelChoice, options: LoadOptions = {}): Promise<Pipeline> {
  const { readers, onNotice = emitWarning } = options;
  return pipelineOf(await createModelLoader({ ...options, onNotice })(model), { readers, onNotice });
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
