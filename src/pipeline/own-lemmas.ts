// A user's own lemmas, which have the last word over a model's.
import * as z from "zod";
import { UsageError } from "../document/errors.ts";
import { quote } from "../document/messages.ts";
import type { Sentence, Word } from "../document/sentence.ts";
import { markRemoverFor, type SpellingData } from "../text/forms/optional-marks.ts";
import { capitalized, plainSpelling } from "../text/forms/spelling.ts";
import { UNIVERSAL_TAGS } from "../trees/inventory.ts";

export type LemmaEntry = readonly [form: string, upos: string, lemma: string];

/** An entry with this UPOS fits a word with any. */
const ANY_TAG = "_";

const isCell = (cell: unknown): boolean => typeof cell === "string" && /^\S(?:[^\t\n\r]*\S)?$/.test(cell);

export const lemmaEntry: z.ZodType<LemmaEntry> = z.custom<LemmaEntry>(
  (entry) => Array.isArray(entry) && entry.length === 3 && entry.every(isCell),
  'expected a form, a UPOS and a lemma, such as ["geese", "NOUN", "goose"]',
);

/** Writes the user's lemmas into a sentence. `spelling` is that of the model that parsed it. */
export type Relemmatizer = (sentence: Sentence, spelling: SpellingData | undefined) => void;

/** `tags` are those that the model gives beside UD's own. */
export function relemmatizerFor(entries: readonly LemmaEntry[], tags: readonly string[]): Relemmatizer {
  const known = new Set([ANY_TAG, ...UNIVERSAL_TAGS, ...tags.map((tag) => tag.toUpperCase())]);
  const lemmas = new Map<string, string[]>();
  for (const [form, upos, lemma] of entries) {
    if (!known.has(upos.toUpperCase())) {
      const problem = `In \`lexicon\`, the entry for ${quote(form)} has ${quote(upos)} for its UPOS.`;
      throw new UsageError("LEXICON_TAGS", `${problem} Give a form, a UPOS such as NOUN or _ for any, and a lemma.`);
    }
    const key = `${plainSpelling(form)}\t${upos.toUpperCase()}`;
    if (!lemmas.get(key)?.push(lemma.normalize("NFC"))) lemmas.set(key, [lemma.normalize("NFC")]);
  }

  /** An entry in lower case also fits its word with capitals, and one with a capital fits it in all capitals. */
  function lemmasFor(written: string, tag: string): string[] | undefined {
    const form = plainSpelling(written);
    const lower = form.toLowerCase();
    const ofSpelling = (own: string): string[] | undefined => lemmas.get(`${own}\t${tag}`);
    return (
      ofSpelling(form) ?? (form === form.toUpperCase() ? ofSpelling(capitalized(lower)) : null) ?? ofSpelling(lower)
    );
  }

  /** Of several lemmas for a word, the model's own is kept, and otherwise the first counts. */
  function give(word: Word, own: readonly string[] | undefined): void {
    if (own && !own.includes(word.lemma ?? "")) word.lemma = own[0];
  }

  const tagOf = ({ upos }: Word): string => upos?.toUpperCase() ?? ANY_TAG;
  return ({ words, multiwordTokens }, spelling) => {
    const withoutMarks = markRemoverFor(spelling);
    const find = (form: string, tag: string): string[] | undefined =>
      lemmasFor(form, tag) ?? (/\p{Mn}/u.test(form) ? lemmasFor(withoutMarks([form])[0], tag) : undefined);
    for (const word of words) give(word, find(word.form, tagOf(word)) ?? find(word.form, ANY_TAG));
    // An entry for a token of several words, such as "gonna", is meant for the first of them that its UPOS fits.
    for (const { form, first, last } of multiwordTokens) {
      const word = words.slice(first - 1, last).find((own) => find(form, tagOf(own)));
      give(word ?? words[first - 1], find(form, word ? tagOf(word) : ANY_TAG));
    }
  };
}
