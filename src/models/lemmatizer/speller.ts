// What the speller has learnt, and the tables that it reads. spell-lemma.ts says how it chooses.
import * as z from "zod";
import { languageCode } from "../../document/setting-types.ts";
import { findIn, type KnownWords, type WordFinder } from "../../text/forms/known-words.ts";
import { type Casing, casingOf } from "../../text/forms/spelling.ts";
import { labelList, wordList } from "../../text/forms/vocabulary.ts";
import { keyOfLemma } from "./compounds.ts";
import { type EditIndex, indexEdits } from "./edit-index.ts";
import type { Lexicon } from "./lexicon.ts";

export const spellerData = z.object({
  /** The edits that the speller chooses among. */
  edits: wordList(),
  /** Each of these is a tag, a tab, and a feature or part of an XPOS. The word lists are not asked about a word that has both. */
  unlisted: labelList(),
  /** Whether the weights have learnt the features of a form's ending: the known word that it is, and how it pairs with a lemma's. */
  readsEndings: z.boolean(),
  /** The language whose capitals the lemmas follow, if they are not Unicode's default ones. */
  language: languageCode.optional(),
  /** What stands between the parts of a compound's lemma, if anything does. */
  joiner: z.string().min(1).optional(),
});
type SpellerData = z.infer<typeof spellerData>;

/** All that the stems and spellings of a word, and their features, are made from. */
export interface Speller {
  readonly data: SpellerData;
  readonly edits: EditIndex;
  readonly lexicon: Lexicon;
  readonly words: WordFinder;
  readonly casing: Casing;
  keyOf(lemma: string): string;
}

export const spellerOf = (data: SpellerData, lexicon: Lexicon, knownWords: KnownWords | undefined): Speller => ({
  data,
  edits: indexEdits(data.edits),
  lexicon,
  words: findIn(knownWords),
  casing: casingOf(data.language),
  keyOf: keyOfLemma(data),
});
