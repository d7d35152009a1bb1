// The biaffine parser of Fonseca & Martins (2020), after Dozat & Manning (2017).
import { collectSpellings, withUnitScale } from "../encoder/embeddings.ts";
import { collectLabels } from "../labels.ts";
import { collectLemmas } from "../lemmatizer/lemmatizer.ts";
import { type Family, WHOLE } from "../network.ts";
import { searchSettings } from "../second-order/settings.ts";
import { collectTags } from "../tagger/tagger.ts";
import { buildBiaffineNetwork } from "./network.ts";
import { type BiaffineSettings, biaffineSettings } from "./settings.ts";

export const biaffine: Family<BiaffineSettings> = {
  settings: biaffineSettings,
  parseTimeSettings: (settings) => [
    "rules",
    ...(settings.loss === "marginal" ? ["decoder"] : []),
    ...(settings.order === 2 ? searchSettings(settings) : []),
  ],
  // Arcs that are trained with the marginal loss can prune for their own second-order head.
  needsPruner: ({ order, loss }) => order === 2 && loss === "hinge",
  readsTransformer: true,
  followsConventions: true,
  learnsSeveralRoots: false,
  prepareVectors: withUnitScale,
  collectVocabularies: (examples, settings) => ({
    ...collectSpellings(examples, settings),
    ...collectTags(examples, settings.tagger),
    ...collectLemmas(examples, settings.lemmatizer, settings.tagger.enabled),
    ...collectLabels(examples),
  }),
  subnetworksOf: () => [WHOLE],
  build: buildBiaffineNetwork,
};
