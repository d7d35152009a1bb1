// What each language's model is made from. Paths are relative to the folder of the data.
import type { Sentence } from "../../src/entries/index.ts";
import { withLaterChineseRules, withLaterKoreanLabels } from "./relabel.ts";

export interface Language {
  name: string;
  /** The model annotates as the first treebank does. */
  treebanks: string[];
  dev: string;
  /** Whether the second treebank is the first in another script. */
  hasTwoScripts?: boolean;
  /** Whether the treebank takes a whole post of several sentences for one, which would teach the segmenter to miss breaks. */
  hasPosts?: boolean;
  /** Brings a gold tree into the annotation that the model should give. */
  relabel?(tree: Sentence): Sentence;
  /** These folders of plain text come before the language's own. */
  moreText?: string[];
  /** The settings in which the language differs. Where the other components are large, fewer vectors keep the size down. */
  set?: Record<string, unknown>;
}

export const isOneSentence = ({ words }: Sentence): boolean =>
  !/ [.!?]+ \p{Lu}/u.test(words.map(({ form }) => form).join(" "));

/** The further treebanks split words as the first does. */
const SHARES_TOKENS = { "treebanks.shareTokens": true };

const taught = (words: number): Record<string, number> => ({ "silver.taughtWords": words });

/** Names a treebank after its file, as in "de/train-pud". */
export const treebankName = (path: string): string => path.replace(/^[^/]*\/|\.conllu\.gz$/g, "");

const inFolder = (folder: string, ...others: string[]): Pick<Language, "treebanks" | "dev"> => ({
  treebanks: ["train", ...others].map((name) => `${folder}/${name}.conllu.gz`),
  dev: `${folder}/dev.conllu.gz`,
});

export const LANGUAGES: Record<string, Language> = {
  en: {
    name: "english",
    treebanks: [
      "ud-current/en_ewt/train.conllu.gz",
      ...["gum", "atis", "ctetex", "pronouns"].map((name) => `languages/en/train-${name}.conllu.gz`),
    ],
    dev: "ud-current/en_ewt/dev.conllu.gz",
    moreText: ["text"],
    set: {
      maxBatches: 102_000,
      "batch.words": 2000,
      vectorLimit: 38_000,
      ...taught(12_000_000),
      // So small a network cannot learn so many trees by heart, and the usual dropout would only hold it back.
      dropout: 0.05,
      wordDropout: 0,
      "characters.dropout": 0.05,
      "vectors.dropout": 0.03,
      "words.dropout": 0.05,
      optimizer: { rate: 0.0022, weightDecay: 0.025 },
      segmenter: { size: 48, maxCues: 8000, batches: 20_000 },
      // EWT obeys today's rules already.
      strictRules: false,
    },
  },
  de: { name: "german", ...inFolder("languages/de", "train-pud"), set: { ...SHARES_TOKENS, vectorLimit: 34_500 } },
  nl: { name: "dutch", ...inFolder("languages/nl", "train-other"), set: SHARES_TOKENS },
  sv: { name: "swedish", ...inFolder("languages/sv") },
  es: {
    name: "spanish",
    treebanks: ["languages/es/train.conllu.gz", "multilingual/es/train-coser.conllu.gz"],
    dev: "languages/es/dev.conllu.gz",
    set: taught(1_600_000),
  },
  fr: { name: "french", ...inFolder("languages/fr", "train-speech"), set: { ...SHARES_TOKENS, ...taught(1_600_000) } },
  it: { name: "italian", ...inFolder("languages/it"), hasPosts: true, set: taught(1_600_000) },
  pt: { name: "portuguese", ...inFolder("ud-current/pt_bosque") },
  ru: { name: "russian", ...inFolder("languages/ru", "train-other"), set: { vectorLimit: 24_500 } },
  ja: { name: "japanese", ...inFolder("languages/ja"), set: { vectorLimit: 21_500, "silver.xpos": false } },
  ko: {
    name: "korean",
    ...inFolder("languages/ko"),
    relabel: withLaterKoreanLabels,
    set: { vectorLimit: 28_000, ...taught(1_000_000) },
  },
  zh: {
    name: "chinese",
    ...inFolder("languages/zh", "train-traditional"),
    hasTwoScripts: true,
    relabel: withLaterChineseRules,
    set: { vectorLimit: 30_000 },
  },
};
