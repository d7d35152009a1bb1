// What the large models learn from. Paths are relative to the folder of the data.
import type { Sentence } from "../../src/entries/index.ts";
import { inOrdinarySpelling } from "./hausa.ts";

export interface Language {
  /** The folder of the main treebank, as which the model answers. It holds train, dev and test. */
  folder: string;
  /** Further files that are parts of the main treebank. */
  parts?: string[];
  /** The files of further treebanks, each with its weight. */
  others?: Record<string, number>;
  /** The files of entities, in the language's folder under entities/. */
  entities?: string[];
  /** The main treebank's weight, if it is not 1. */
  weight?: number;
  /** Whether the further treebanks split words as the main one does. */
  sharesTokens?: boolean;
  /** Whether so many of the main treebank's lemmas are wrong that only those of the further ones are learnt. */
  hasBadLemmas?: boolean;
  /** Writes the trees of all the treebanks again as people do, to join the main one. */
  respell?(tree: Sentence): Sentence[];
}

/** The weights of a further treebank: one that is annotated much as the main one, and one of a remote kind of text. */
const [NEAR, FAR] = [0.7, 0.35];

const files = (folder: string, weights: Record<string, number>): Record<string, number> =>
  Object.fromEntries(Object.entries(weights).map(([name, weight]) => [`${folder}/train-${name}`, weight]));

function under(
  root: string,
  code: string,
  others: Record<string, number> = {},
  more: Partial<Language> = {},
): Language {
  return { folder: `${root}/${code}`, others: files(`${root}/${code}`, others), ...more };
}
const withEntities = { entities: ["train"] };
const withRestOfDev = { parts: ["train-dev"] };

/** The shared network answers as the first until it is refitted. English counts less, since it has a network of its own. */
export const LANGUAGES: Record<string, Language> = {
  en: {
    folder: "ud-current/en_ewt",
    weight: 0.6,
    others: files("languages/en", { gum: FAR }),
    entities: ["train", "train-gum", "train-wikigold"],
  },
  af: under("multilingual", "af"),
  ar: under("multilingual", "ar"),
  be: under("multilingual", "be", { older: NEAR }),
  cs: under("multilingual", "cs", { cltt: NEAR, poetry: NEAR }),
  cy: under("multilingual", "cy", {}, withRestOfDev),
  da: under("multilingual", "da", {}, withEntities),
  de: under("languages", "de", { pud: NEAR }, withEntities),
  el: under("multilingual", "el"),
  es: { folder: "languages/es", others: files("multilingual/es", { coser: NEAR }) },
  fa: under("multilingual", "fa", { seraji: NEAR }),
  fi: under("multilingual", "fi", { ftb: NEAR, ood: NEAR }),
  fo: under("multilingual", "fo", {}, withRestOfDev),
  fr: under("languages", "fr", { speech: NEAR }, withEntities),
  ga: under("multilingual", "ga", { twittirish: NEAR }, withRestOfDev),
  gd: under("multilingual", "gd"),
  ha: under("multilingual", "ha", { western: NEAR }, { respell: inOrdinarySpelling }),
  he: under("multilingual", "he", { knesset: NEAR }, { sharesTokens: true }),
  hi: under("multilingual", "hi"),
  hr: under("multilingual", "hr", {}, withEntities),
  hy: under("multilingual", "hy", { armtdp: NEAR }, withRestOfDev),
  hyw: under("multilingual", "hyw", { older: NEAR }),
  id: under("multilingual", "id", { csui: NEAR }),
  is: under("multilingual", "is", { older: NEAR, gc: FAR }),
  it: { folder: "languages/it", others: files("multilingual/it", { valico: NEAR }) },
  ja: under("languages", "ja", {}, withEntities),
  ka: under("multilingual", "ka", { glc: NEAR }),
  ko: { folder: "languages/ko", others: files("multilingual/ko", { kaist: FAR, ksl: FAR }), ...withEntities },
  ky: under("multilingual", "ky", { tuecl: FAR }),
  la: under("multilingual", "la", { llct: FAR }),
  lt: under("multilingual", "lt", { older: NEAR, hse: FAR }),
  lv: under("multilingual", "lv"),
  mt: under("multilingual", "mt", {}, withRestOfDev),
  nb: under("multilingual", "nb", {}, withEntities),
  nds: under("multilingual", "nds"),
  nl: under("languages", "nl", { other: NEAR }),
  nn: under("multilingual", "nn", {}, withEntities),
  pcm: under("multilingual", "pcm"),
  pl: under("multilingual", "pl", {}, { parts: ["train-mpdt"] }),
  pt: {
    folder: "ud-current/pt_bosque",
    others: files("multilingual/pt", { gsd: FAR, petrogold: FAR }),
    ...withEntities,
  },
  ro: under("multilingual", "ro", { simonero: NEAR, nonstandard: FAR }),
  ru: under("languages", "ru", { other: NEAR }, withEntities),
  sa: under("multilingual", "sa"),
  sd: under("multilingual", "sd"),
  sk: under("multilingual", "sk", { sources: NEAR }, withEntities),
  sl: under("multilingual", "sl", { sst: NEAR }),
  sr: under("multilingual", "sr", {}, withEntities),
  sv: { folder: "languages/sv", others: files("multilingual/sv", { swell: NEAR }), ...withEntities },
  th: { folder: "ud-current/th_tud" },
  tr: under("multilingual", "tr", { kenet: NEAR, framenet: NEAR }),
  ug: { folder: "ud-current/ug_udt" },
  uk: under("multilingual", "uk", {}, withRestOfDev),
  uz: under("multilingual", "uz", { ut: NEAR }, { hasBadLemmas: true }),
  vi: under("multilingual", "vi", { tuecl: FAR }, withRestOfDev),
  yi: under("multilingual", "yi"),
  zh: {
    folder: "languages/zh",
    parts: ["train-traditional"],
    others: files("multilingual/zh", { hk: NEAR, cfl: NEAR }),
    entities: ["train", "train-traditional"],
  },
};

/** What English's own network learns from. */
export const ENGLISH: Language = {
  ...LANGUAGES.en,
  weight: 1,
  others: files("languages/en", { gum: NEAR, atis: 0.15, ctetex: FAR, pronouns: 0.15 }),
};
