// The biaffine parser of Fonseca & Martins (2020), after Dozat & Manning (2017).
import { collectSpellings } from "../encoder/embeddings.ts";
import type { Family } from "../network.ts";
import { PARSE_TIME_SETTINGS } from "../second-order/settings.ts";
import { collectTags } from "../tagger/tagger.ts";
import { collectLabels } from "./labels.ts";
import { buildBiaffineNetwork } from "./network.ts";
import { type BiaffineSettings, biaffineSettings } from "./settings.ts";

export const biaffine: Family<BiaffineSettings> = {
  settings: biaffineSettings,
  parseTimeSettings: PARSE_TIME_SETTINGS,
  // Arcs that are trained with the marginal loss can prune for their own second-order head.
  needsPruner: ({ order, loss }) => order === 2 && loss === "hinge",
  collectVocabularies: (examples, settings) => ({
    ...collectSpellings(examples, settings),
    ...collectTags(examples, settings.tagger),
    ...collectLabels(examples),
  }),
  build: buildBiaffineNetwork,
};
