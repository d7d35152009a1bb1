// The two kinds of network, and the parameters of a whole model.
import type * as z from "zod";
import type { WordVectors } from "../formats/vectors.ts";
import {
  declareParameters,
  type ParameterSpec,
  type Parameters,
  type ParameterValues,
  parametersFrom,
} from "../nn/parameters.ts";
import { byObject } from "../text/forms/memo.ts";
import { buildSegmenter, type Segmenter } from "../text/segmenter/segmenter.ts";
import { buildChoosers } from "./choosers/choosers.ts";
import type { Corpus } from "./component.ts";
import { type ComponentData, type ModelDefinition, required } from "./components.ts";
import { convolutional } from "./convolutional/network.ts";
import { biaffine } from "./encoder-network.ts";
import { buildFrozenSegmenter } from "./legacy/components.ts";
import type { FamilySettings, Network, Subnetwork } from "./network.ts";
import { withTransformer } from "./transformer/network.ts";

export interface Family<Settings extends FamilySettings = FamilySettings> {
  readonly settings: z.ZodType<Settings>;
  /** The settings that may be changed after training. */
  parseTimeSettings(settings: Settings): string[];
  /** Whether a model with these settings needs a separate pruner. */
  needsPruner(settings: Settings): boolean;
  /** An encoder can read a transformer and tell treebanks apart, and it carries the heads. */
  readonly hasEncoder: boolean;
  /** Whether the family can learn from a sentence with several roots, as treebanks before UD have. */
  readonly learnsSeveralRoots: boolean;
  /** Pre-trained vectors, as the network wants them stored. */
  prepareVectors(vectors: WordVectors, settings: Settings, notify: (message: string) => void): WordVectors;
  collect(corpus: Corpus, settings: Settings): ComponentData;
  /** The slowest to train comes first. */
  subnetworksOf(definition: ModelDefinition<Settings>): Subnetwork[];
  build(definition: ModelDefinition<Settings>, parameters: Parameters): Network;
}

export const FAMILIES: Readonly<Record<string, Family>> = { biaffine, convolutional };

function build(definition: ModelDefinition, parameters: Parameters): Network {
  const network = FAMILIES[definition.settings.family].build(definition, parameters);
  const { transformer } = definition;
  return transformer ? withTransformer(network, transformer, required(definition, "encoder"), parameters) : network;
}

export const buildNetwork = (definition: ModelDefinition, values: ParameterValues): Network =>
  build(definition, parametersFrom(values));

export const networkSpecsOf = (definition: ModelDefinition): ParameterSpec[] =>
  declareParameters((parameters) => build(definition, parameters));

export function segmenterOf(definition: ModelDefinition, parameters: Parameters): Segmenter | undefined {
  const { segmenter } = definition;
  return segmenter ? buildSegmenter(parameters, segmenter, definition) : buildFrozenSegmenter(parameters, definition);
}

/** A model without a segmenter has none of these. */
export const segmenterSpecsOf = (definition: ModelDefinition): ParameterSpec[] =>
  declareParameters((parameters) => {
    segmenterOf(definition, parameters);
    buildChoosers(parameters, definition, () => []);
  });

/** Listing them builds the whole network, and loading a model asks for them several times. */
export const parameterSpecsOf: (definition: ModelDefinition) => readonly ParameterSpec[] = byObject((definition) => [
  ...networkSpecsOf(definition),
  ...segmenterSpecsOf(definition),
]);
