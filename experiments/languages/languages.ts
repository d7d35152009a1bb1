// What each language's model is made from. Paths are relative to the folder of the data.
import type { Sentence } from "../../src/entries/index.ts";
import { withLaterChineseRules, withLaterKoreanLabels, withStraightQuotes } from "./rewrites.ts";
import { asTerse } from "./terse.ts";

export interface Language {
  name: string;
  /** The model annotates as the first treebank does. */
  treebanks: string[];
  dev: string;
  /** Languages of one family share a teacher. A language with none learns from its treebanks alone. */
  family: string | null;
  /** Whether the further treebanks split words as the first does. */
  sharesTokens?: boolean;
  /** Whether the second treebank is the first in another script. */
  hasTwoScripts?: boolean;
  /** Whether the treebank takes a whole post of several sentences for one, which would teach the segmenter to miss breaks. */
  hasPosts?: boolean;
  /** Brings a gold or silver tree into the annotation that the model should give. */
  relabel?(tree: Sentence): Sentence;
  /** Makes more trees out of these, for a way of writing that neither they nor the plain text show. */
  augmented?(gold: readonly Sentence[], silver: readonly Sentence[]): Sentence[];
  /** These folders of plain text come before the language's own. */
  moreText?: string[];
  wordsPerFile?: number;
  transformer?: string;
  /** With `--start`, these are the files of plain text on which the teacher is believed, and not the starting model. */
  taught?: RegExp;
  maxBytes?: number;
}

/** Names a treebank after its file, as in "de/train-pud". */
export const treebankName = (path: string): string => path.replace(/^[^/]*\/|\.conllu\.gz$/g, "");

const inFolder = (folder: string, ...others: string[]): Pick<Language, "treebanks" | "dev"> => ({
  treebanks: ["train", ...others].map((name) => `${folder}/${name}.conllu.gz`),
  dev: `${folder}/dev.conllu.gz`,
});

export const LANGUAGES: Record<string, Language> = {
  en: {
    name: "english",
    family: "english",
    treebanks: [
      "ud-current/en_ewt/train.conllu.gz",
      ...["gum", "atis", "ctetex", "pronouns"].map((name) => `languages/en/train-${name}.conllu.gz`),
    ],
    dev: "ud-current/en_ewt/dev.conllu.gz",
    augmented: asTerse,
    moreText: ["text"],
    wordsPerFile: 400_000,
    transformer: "FacebookAI/roberta-base",
    taught: /commands|howto|recipes|wikinews/,
    maxBytes: 7_000_000,
  },
  de: { name: "german", family: "germanic", ...inFolder("languages/de", "train-pud"), sharesTokens: true },
  nl: {
    name: "dutch",
    family: "germanic",
    ...inFolder("languages/nl", "train-other"),
    sharesTokens: true,
  },
  sv: { name: "swedish", family: "germanic", ...inFolder("languages/sv") },
  es: {
    name: "spanish",
    family: "romance",
    treebanks: ["languages/es/train.conllu.gz", "multilingual/es/train-coser.conllu.gz"],
    dev: "languages/es/dev.conllu.gz",
  },
  fr: { name: "french", family: "romance", ...inFolder("languages/fr", "train-speech"), sharesTokens: true },
  it: { name: "italian", family: "romance", ...inFolder("languages/it"), hasPosts: true },
  pt: { name: "portuguese", family: "portuguese", ...inFolder("ud-current/pt_bosque"), augmented: withStraightQuotes },
  ru: { name: "russian", family: "slavic", ...inFolder("languages/ru", "train-other") },
  ja: { name: "japanese", family: null, ...inFolder("languages/ja") },
  ko: { name: "korean", family: "koreanic", ...inFolder("languages/ko"), relabel: withLaterKoreanLabels },
  zh: {
    name: "chinese",
    family: "sinitic",
    ...inFolder("languages/zh", "train-traditional"),
    hasTwoScripts: true,
    relabel: withLaterChineseRules,
  },
};
