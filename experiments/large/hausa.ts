// The Hausa treebanks are transcribed speech, with marks of tone and length that nobody writes.
import { NO_SPACE_AFTER } from "../../src/document/metadata.ts";
import type { Sentence } from "../../src/entries/index.ts";
import { capitalized } from "../../src/text/forms/spelling.ts";

/** The marks that stand for the transcribers' signs. A sentence with any other sign is left out. */
const MARKS: Record<string, string> = { "//": ".", "?//": "?", "!//": "!", "//=": ",", "<": ",", "|c": "," };
const CLINGS = /^[.,?!:]$/;

const unmarked = (word: string): string => word.normalize("NFD").replace(/[\p{Mn}ː]/gu, "");

/** Gives a sentence in the spelling of newspapers and messages, if it can be written so. */
export function inOrdinarySpelling(sentence: Sentence): Sentence[] {
  const spelt = (form: string, id: number): string =>
    MARKS[form] ?? (id === 1 ? capitalized(unmarked(form)) : unmarked(form));
  const forms = sentence.words.map(({ form, id }) => spelt(form, id));
  if (forms.some((form) => !/^(?:[\p{L}\p{N}'’-]+|[.,?!:"“”])$/u.test(form))) return [];
  const miscOf = (misc: string[], last: number): string[] =>
    CLINGS.test(forms[last] ?? "") || misc.includes(NO_SPACE_AFTER) ? [NO_SPACE_AFTER] : [];
  const words = sentence.words.map((word) => ({
    ...word,
    form: forms[word.id - 1],
    lemma: word.lemma && spelt(word.lemma, 0),
    misc: miscOf(word.misc, word.id),
  }));
  const multiwordTokens = sentence.multiwordTokens.map((token) => ({
    ...token,
    form: spelt(token.form, token.first),
    misc: miscOf(token.misc, token.last),
  }));
  return [{ ...sentence, words, multiwordTokens, text: null, comments: [] }];
}
