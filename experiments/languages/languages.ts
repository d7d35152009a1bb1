// What each language's model is made from. Paths are relative to the folder of the data.

export interface Language {
  name: string;
  /** The first treebank gives the model its conventions. */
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
  /** Whether its quotation marks are all guillemets, and no silver trees show others. */
  lacksStraightQuotes?: boolean;
  /** False where the treebank is so far from UD's rules that a model could keep them only by giving wrong tags. */
  strictRules?: boolean;
}

const inFolder = (folder: string, ...others: string[]): Pick<Language, "treebanks" | "dev"> => ({
  treebanks: ["train", ...others].map((name) => `${folder}/${name}.conllu.gz`),
  dev: `${folder}/dev.conllu.gz`,
});

export const LANGUAGES: Record<string, Language> = {
  de: { name: "german", family: "germanic", ...inFolder("languages/de", "train-pud"), sharesTokens: true },
  nl: { name: "dutch", family: "germanic", ...inFolder("languages/nl", "train-other"), sharesTokens: true },
  sv: { name: "swedish", family: "germanic", ...inFolder("languages/sv") },
  es: { name: "spanish", family: "romance", ...inFolder("languages/es") },
  fr: { name: "french", family: "romance", ...inFolder("languages/fr", "train-speech") },
  it: { name: "italian", family: "romance", ...inFolder("languages/it"), hasPosts: true },
  pt: { name: "portuguese", family: null, ...inFolder("ud-current/pt_bosque"), lacksStraightQuotes: true },
  ru: { name: "russian", family: "slavic", ...inFolder("languages/ru", "train-other") },
  ja: { name: "japanese", family: null, ...inFolder("languages/ja") },
  ko: { name: "korean", family: "koreanic", ...inFolder("languages/ko"), strictRules: false },
  zh: { name: "chinese", family: "sinitic", ...inFolder("languages/zh", "train-traditional"), hasTwoScripts: true },
};
