// A model whose weights are in shared memory, and the components that any thread makes from it.
import type { ByteSource } from "../formats/safetensors.ts";
import { buildChoosers } from "../models/choosers/choosers.ts";
import { createLowerLayers, createTokenEncoder } from "../models/choosers/token-encoder.ts";
import type { ModelDefinition } from "../models/components.ts";
import { segmenterOf } from "../models/families.ts";
import type { FamilySettings } from "../models/network.ts";
import { loadSplitter, type SubwordSplitter } from "../models/transformer/subwords.ts";
import { Arena } from "../nn/arena.ts";
import { type Kernels, Precision } from "../nn/kernels.ts";
import { loadParameters, parametersFrom } from "../nn/parameters.ts";
import { Tape } from "../nn/tape.ts";
import { findIn, type WordFinder } from "../text/forms/known-words.ts";
import { lazily } from "../text/forms/memo.ts";
import { markRemoverFor } from "../text/forms/optional-marks.ts";
import { type LoadedSegmenter, loadSegmenter } from "../text/segmenter/load.ts";
import type { Calibration } from "./calibration.ts";
import type { Backend, DownloadControls, Host, LoadedTransformer } from "./host.ts";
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

/** Only the calling thread has `subwordsOf`, and it alone segments for a model with a transformer. */
export function componentsOf(kernels: Kernels, shared: SharedModel, subwordsOf?: SubwordSplitter | null): Components {
  const [arena, parameters] = [new Arena(kernels), parametersFrom(shared.values)];
  const { predict } = parsingTasks(kernels, shared, { arena });
  const own = segmenterOf(shared.definition, parameters);
  const { transformer } = shared.definition;
  const encode =
    transformer &&
    subwordsOf &&
    createTokenEncoder(new Tape(kernels, arena), createLowerLayers(parameters, transformer), subwordsOf);
  const choosers = encode ? buildChoosers(parameters, shared.definition, encode) : {};
  return { predict, segmenter: own && loadSegmenter(own, kernels, arena, choosers) };
}

/** Adapters are added into the transformer's weights as those are loaded, so the network that parses has none. */
export const forParsing = (definition: ModelDefinition): ModelDefinition =>
  definition.transformer?.adapterRank
    ? { ...definition, transformer: { ...definition.transformer, adapterRank: 0 } }
    : definition;

/** A transformer takes seconds to load, so `transformerOf` is called only when the model is first put to work. */
export function shareModel(
  kernels: Kernels,
  stored: Model,
  precision: "int8" | "fp32",
  transformerOf?: () => LoadedTransformer,
): LoadedModel {
  const definition = forParsing(stored.definition);
  const own = loadParameters(kernels, storedSpecsOf({ definition }), stored.floats, Precision[precision]);
  const shared = lazily(() => ({ definition, values: new Map([...own, ...(transformerOf?.().values ?? [])]) }));
  const withoutMarks = markRemoverFor(definition.spelling);
  return {
    info: describeModel({ ...stored, definition }, kernels, precision),
    settings: definition.settings,
    calibrations: stored.calibrations,
    tags: (definition.tagger ?? definition.windows)?.upos ?? [],
    words: findIn(definition.segmenter && definition.knownWords),
    subwordsOf: transformerOf ? (forms) => transformerOf().split(withoutMarks([...forms])) : null,
    kernels,
    get shared() {
      return shared();
    },
  };
}

export interface ModelOptions extends DownloadControls {
  backend: Backend;
  precision: "int8" | "fp32";
}

/** `location` is where the source was opened from, or null for bytes. A frozen transformer is looked for beside it. */
export async function loadModel(
  host: Host,
  source: ByteSource,
  location: string | URL | null,
  { backend, precision, ...controls }: ModelOptions,
): Promise<LoadedModel> {
  const stored = readModel(source);
  const weights = storedSpecsOf(stored).reduce((total, { rows, cols }) => total + rows * cols, 0);
  const kernels = await host.loadKernels(backend, 5 * weights);
  const { transformer } = stored.definition;
  if (!transformer) return shareModel(kernels, stored, precision);
  const loaded = stored.tokenizer
    ? { values: new Map(), split: await loadSplitter(transformer, stored.tokenizer) }
    : (await host.openTransformer(transformer, location, controls))(stored, kernels, precision);
  return shareModel(kernels, stored, precision, () => loaded);
}
