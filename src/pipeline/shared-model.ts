// A model whose weights are in shared memory, and the components that any thread makes from it.
import type { ByteSource } from "../formats/safetensors.ts";
import { parameterSpecsOf, segmenterOf } from "../models/families.ts";
import type { FamilySettings } from "../models/network.ts";
import { type SubwordSplitter, splitterFor } from "../models/transformer/subwords.ts";
import { Arena } from "../nn/arena.ts";
import { type Kernels, Precision } from "../nn/kernels.ts";
import { loadParameters, parametersFrom } from "../nn/parameters.ts";
import { findIn, type WordFinder } from "../text/forms/known-words.ts";
import { markRemoverFor } from "../text/forms/optional-marks.ts";
import { type LoadedSegmenter, loadSegmenter } from "../text/segmenter/load.ts";
import type { Calibration } from "./calibration.ts";
import type { Backend, DownloadControls, Host } from "./host.ts";
import { describeModel, type ParserInfo } from "./info.ts";
import { type Model, readModel, storedSpecsOf } from "./model-file.ts";
import { type NetworkTasks, parsingTasks, type SharedModel } from "./predictor.ts";

export type { SharedModel };

/** A model as the calling thread holds it. */
export interface LoadedModel {
  readonly info: ParserInfo;
  readonly settings: FamilySettings;
  readonly calibrations: readonly Calibration[];
  /** These are the UPOS tags that the model gives. */
  readonly tags: readonly string[];
  readonly words: WordFinder;
  /** Words are split into subwords on the calling thread, so that workers need no copies of the tokenizer. */
  readonly subwordsOf: SubwordSplitter | null;
  readonly kernels: Kernels;
  readonly shared: SharedModel;
}

/** What one thread runs of a model. */
export interface Components extends Pick<NetworkTasks, "predict"> {
  readonly segmenter: LoadedSegmenter | undefined;
}

export function componentsOf(kernels: Kernels, shared: SharedModel): Components {
  const arena = new Arena(kernels);
  const { predict } = parsingTasks(kernels, shared, { arena });
  const segmenter = segmenterOf(shared.definition, parametersFrom(shared.values));
  return { predict, segmenter: segmenter && loadSegmenter(segmenter, kernels, arena) };
}

function shareModel(kernels: Kernels, model: Model, precision: "int8" | "fp32"): LoadedModel {
  const { definition, calibrations, floats } = model;
  const values = loadParameters(kernels, parameterSpecsOf(definition), floats, Precision[precision]);
  return {
    info: describeModel(model, kernels, precision),
    settings: definition.settings,
    calibrations,
    tags: (definition.tagger ?? definition.windows)?.upos ?? [],
    words: findIn(definition.segmenter && definition.knownWords),
    subwordsOf: null,
    kernels,
    shared: { definition, values },
  };
}

/** Loads a model that has no transformer, without waiting. */
export const loadModelSync = (kernels: Kernels, source: ByteSource, precision: "int8" | "fp32"): LoadedModel =>
  shareModel(kernels, readModel(source), precision);

export interface ModelOptions extends DownloadControls {
  backend: Backend;
  precision: "int8" | "fp32";
}

/** `location` is where the source was opened from, or null for bytes. A frozen transformer is looked for beside it. */
export async function loadModel(
  host: Host,
  source: ByteSource,
  location: string | URL | null,
  { backend, precision, onProgress, signal }: ModelOptions,
): Promise<LoadedModel> {
  const stored = readModel(source);
  const weights = storedSpecsOf(stored).reduce((total, { rows, cols }) => total + rows * cols, 0);
  const kernels = await host.loadKernels(backend, 5 * weights);
  const { transformer } = stored.definition;
  if (!transformer) return shareModel(kernels, stored, precision);
  if (stored.tokenizer)
    return splitting(shareModel(kernels, stored, precision), await splitterFor(transformer, stored.tokenizer));

  const { model, splitterOver } = await host.completeModel(stored, location, kernels, { onProgress, signal });
  const loaded = shareModel(kernels, model, precision);
  return splitting(loaded, splitterOver(loaded.shared.values));
}

function splitting(model: LoadedModel, split: SubwordSplitter): LoadedModel {
  const withoutMarks = markRemoverFor(model.shared.definition.spelling);
  return { ...model, subwordsOf: (forms) => split(withoutMarks([...forms])) };
}
