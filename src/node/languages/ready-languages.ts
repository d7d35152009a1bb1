// The languages that have a ready model.

export interface ReadyLanguage {
  code: string;
  name: string;
  /** The treebank whose conventions its models follow, as UDPipe spells it. */
  treebank: string;
  /** The code of a wider or very close language, whose text goes to these models too. */
  alias?: string;
  /** The detector takes much of its text for this language. */
  takenFor?: string;
  /** The large models of all other languages share one network. */
  hasOwnNetwork?: boolean;
}

/** These languages have a small model and a large one. The first is the default. */
export const LANGUAGES_WITH_BOTH: readonly ReadyLanguage[] = [
  { code: "en", name: "english", treebank: "ewt", hasOwnNetwork: true },
  { code: "zh", name: "chinese", treebank: "gsdsimp" },
  { code: "nl", name: "dutch", treebank: "alpino" },
  { code: "fr", name: "french", treebank: "gsd" },
  { code: "de", name: "german", treebank: "gsd" },
  { code: "it", name: "italian", treebank: "markit" },
  { code: "ja", name: "japanese", treebank: "gsd" },
  { code: "ko", name: "korean", treebank: "gsd" },
  { code: "pt", name: "portuguese", treebank: "bosque" },
  { code: "ru", name: "russian", treebank: "gsd" },
  { code: "es", name: "spanish", treebank: "gsd" },
  { code: "sv", name: "swedish", treebank: "talbanken" },
];

export const LANGUAGES_WITH_LARGE: readonly ReadyLanguage[] = [
  { code: "af", name: "afrikaans", treebank: "afribooms" },
  { code: "ar", name: "arabic", treebank: "pud" },
  { code: "hy", name: "armenian", treebank: "bsut" },
  { code: "be", name: "belarusian", treebank: "hse" },
  { code: "hr", name: "croatian", treebank: "set" },
  { code: "cs", name: "czech", treebank: "cac" },
  { code: "da", name: "danish", treebank: "ddt" },
  { code: "fo", name: "faroese", treebank: "farpahc" },
  { code: "fi", name: "finnish", treebank: "tdt" },
  { code: "ka", name: "georgian", treebank: "gnc" },
  { code: "el", name: "greek", treebank: "gud" },
  { code: "ha", name: "hausa", treebank: "northernautogramm" },
  { code: "he", name: "hebrew", treebank: "iahltwiki" },
  { code: "hi", name: "hindi", treebank: "pud" },
  { code: "is", name: "icelandic", treebank: "modern" },
  { code: "id", name: "indonesian", treebank: "gsd", alias: "ms" },
  { code: "ga", name: "irish", treebank: "idt" },
  { code: "ky", name: "kyrgyz", treebank: "ktmu" },
  { code: "la", name: "latin", treebank: "circse" },
  { code: "lv", name: "latvian", treebank: "lvtb" },
  { code: "lt", name: "lithuanian", treebank: "alksnis" },
  { code: "nds", name: "low_saxon", treebank: "lsdc" },
  { code: "mt", name: "maltese", treebank: "mudt" },
  { code: "pcm", name: "naija", treebank: "nsc" },
  { code: "nb", name: "norwegian", treebank: "bokmaal", alias: "no" },
  { code: "nn", name: "nynorsk", treebank: "nynorsk" },
  { code: "fa", name: "persian", treebank: "perdt" },
  { code: "pl", name: "polish", treebank: "mpdt" },
  { code: "ro", name: "romanian", treebank: "rrt" },
  { code: "sa", name: "sanskrit", treebank: "vedic" },
  { code: "gd", name: "scottish_gaelic", treebank: "arcosg" },
  { code: "sr", name: "serbian", treebank: "set", takenFor: "hr" },
  { code: "sd", name: "sindhi", treebank: "isra" },
  { code: "sk", name: "slovak", treebank: "snk" },
  { code: "sl", name: "slovenian", treebank: "ssj" },
  { code: "th", name: "thai", treebank: "tud" },
  { code: "tr", name: "turkish", treebank: "boun" },
  { code: "uk", name: "ukrainian", treebank: "parlamint" },
  { code: "ug", name: "uyghur", treebank: "udt" },
  { code: "uz", name: "uzbek", treebank: "uzudt" },
  { code: "vi", name: "vietnamese", treebank: "vtb" },
  { code: "cy", name: "welsh", treebank: "ccg" },
  { code: "hyw", name: "western_armenian", treebank: "armtdp" },
  { code: "yi", name: "yiddish", treebank: "yitb" },
];
