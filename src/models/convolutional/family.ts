// The convolutional parser of Fonseca & Aluísio (2015), with the tagger that feeds it.

import { frequent } from "../../text/forms/vocabulary.ts";
import { collectLabels } from "../labels.ts";
import type { Family } from "../network.ts";
import { collectAffixes } from "./features.ts";
import { buildConvolutionalNetwork, subnetworksOf } from "./network.ts";
import { type ConvolutionalSettings, convolutionalSettings } from "./settings.ts";
import { collectWords, fitVectors } from "./words.ts";

export const convolutional: Family<ConvolutionalSettings> = {
  settings: convolutionalSettings,
  parseTimeSettings: () => [],
  needsPruner: () => false,
  readsTransformer: false,
  followsConventions: false,
  learnsSeveralRoots: true,
  prepareVectors: fitVectors,
  collectVocabularies: (examples, { words, tagger }, vectors) => ({
    words: collectWords(examples, words.minCount, vectors),
    affixes: collectAffixes(examples, tagger.affixLength),
    upos: frequent(examples.flatMap(({ upos }) => upos)),
    ...collectLabels(examples),
  }),
  subnetworksOf,
  build: buildConvolutionalNetwork,
};
