// The lemma of a word that the treebank lacks, from its spelling and tags. One linear model chooses among the word's
// listed lemmas, or else an edit of the word in lower case, favouring real words. Then it chooses how that is written.

import * as z from "zod";
import { languageCode } from "../../document/setting-types.ts";
import type { Matrix } from "../../nn/matrix.ts";
import { linearScore } from "../../text/forms/hashed.ts";
import { findIn, type KnownWords, type WordFinder } from "../../text/forms/known-words.ts";
import { type Casing, casingOf } from "../../text/forms/spelling.ts";
import { labelList, wordList } from "../../text/forms/vocabulary.ts";
import { keyOfLemma } from "./compounds.ts";
import { type EditIndex, indexEdits } from "./edit-index.ts";
import type { Lexicon } from "./lexicon.ts";
import { bestOption } from "./options.ts";
import { spellingsOf } from "./spellings.ts";
import { choiceAmong, describeStem } from "./stem-features.ts";
import { listedStemsOf, rivalsAmong, type Stem, stemsOf } from "./stems.ts";
import type { TaggedWord } from "./tagged-word.ts";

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

/** The weights overfit the endings of the treebank's words, so on other words a stem's prior counts this much more. */
const TRUST = 2;

/** The best of the `fitting` ones among all the `stems` of a word. */
function bestStem(speller: Speller, table: Matrix, word: TaggedWord, stems: Stem[], fitting: Stem[]): Stem {
  let best = fitting[0];
  if (fitting.length === 1) return best;
  const choice = choiceAmong(speller, word, stems);
  for (let at = 0, highest = -Infinity; at < fitting.length; at++) {
    const prior = describeStem(choice, stems.indexOf(fitting[at]));
    const score = linearScore(table, choice.features) + TRUST * prior;
    if (score <= highest) continue;
    best = fitting[at];
    highest = score;
  }
  return best;
}

/** `table` has the speller's weights. If any stem is one of the `allowed` lemmas, only those count. */
export function spellLemma(
  speller: Speller,
  table: Matrix,
  word: TaggedWord,
  allowed: readonly string[] | null,
): string {
  const listed = listedStemsOf(speller, word);
  // Most words of a language with a large lexicon have one listed lemma, which no edit could beat.
  const stems = listed.length === 1 && !allowed ? listed : stemsOf(speller, word, listed);
  const ofClass = allowed && stems.filter(({ lemma }) => allowed.includes(lemma));
  if (ofClass?.length) return bestStem(speller, table, word, stems, ofClass).lemma;
  const stem = bestStem(speller, table, word, stems, rivalsAmong(stems));
  const spellings = spellingsOf(speller, word, stem);
  return spellings[bestOption(table, spellings)].spelling.normalize("NFC");
}
