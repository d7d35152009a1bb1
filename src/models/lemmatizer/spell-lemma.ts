// The lemma of a word that the treebank lacks, from its spelling and tags. One linear model chooses among the word's
// listed lemmas, or else an edit of the word in lower case, favouring real words. Then it chooses how that is written.

import type { Matrix } from "../../nn/matrix.ts";
import { linearScore } from "../../text/forms/hashed.ts";
import { bestOption } from "./options.ts";
import type { Speller } from "./speller.ts";
import { spellingsOf } from "./spellings.ts";
import { choiceAmong, describeStem } from "./stem-features.ts";
import { listedStemsOf, rivalsAmong, type Stem, stemsOf } from "./stems.ts";
import type { TaggedWord } from "./tagged-word.ts";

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
