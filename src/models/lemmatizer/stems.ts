// The stems of a word: its listed lemmas, and what the edits make of it in lower case.
import { hashOf } from "../../text/forms/hashed.ts";
import { Stop } from "../../text/forms/known-words.ts";
import { editsEnding } from "./edit-index.ts";
import { applyRule } from "./edits.ts";
import { attestationOf } from "./lexicon.ts";
import type { Speller } from "./speller.ts";
import { featureKeysOf, type TaggedWord } from "./tagged-word.ts";

/** A lemma in lower case that a word may have. */
export interface Stem {
  lemma: string;
  /** This hash stands for the edit in features. */
  id: number;
  /** The lemma with the word's own capitals. */
  kept: string | null;
  source: "edit" | "cut" | "list";
  /** The length of the longest known word that the word ends in and that gives it this lemma, or 0. */
  tail: number;
}

const MAX_STEM_LENGTH = 20;
/** A shorter word ends many others by chance. */
const SHORTEST_TAIL = 4;

const isListed = ({ source }: Stem): boolean => source === "list";

/** The stems that compete. No lemma is made up for a word that has listed ones. */
export const rivalsAmong = (stems: Stem[]): Stem[] => (stems.some(isListed) ? stems.filter(isListed) : stems);

export function asksLists({ data: { unlisted } }: Speller, word: TaggedWord): boolean {
  // Few tags have any unlisted feature, and making a word's keys is slow.
  const mayBeUnlisted = unlisted.some((key) => key.startsWith(word.tag));
  return !mayBeUnlisted || !featureKeysOf(word).some((key) => unlisted.includes(key));
}

export function listedStemsOf(speller: Speller, word: TaggedWord): Stem[] {
  const { casing, lexicon } = speller;
  const listed = lexicon.listedFor(casing.lower(word.form), word.tag);
  const stems: Stem[] = [];
  if (listed.length === 0 || !asksLists(speller, word)) return stems;
  for (const kept of listed) {
    const lemma = casing.lower(kept);
    stems[placeOf(lemma, stems)] = { lemma, id: 1, kept, source: "list", tail: 0 };
  }
  return stems;
}

/** The first stem is the word itself. A listed stem takes the place and the id of an edit that gives its lemma too. */
export function stemsOf(speller: Speller, word: TaggedWord, listed = listedStemsOf(speller, word)): Stem[] {
  const { data, edits, casing } = speller;
  const stems: Stem[] = [{ lemma: casing.lower(word.form), id: 0, kept: word.form, source: "edit", tail: 0 }];
  if (mayBeEdited(speller, word.form)) addEdits(speller, word, stems);
  if (edits.tagsWithCuts.has(word.tag)) addCuts(speller, word, stems);
  for (const { lemma, id, kept, source, tail } of listed) {
    const place = placeOf(lemma, stems);
    stems[place] = { lemma, id: place < stems.length ? stems[place].id : id, kept, source, tail };
  }
  if (listed.length === 0 && data.readsEndings && edits.byTag.has(word.tag) && asksLists(speller, word))
    addTails(speller, word, stems);
  return stems;
}

function placeOf(lemma: string, stems: readonly Stem[]): number {
  let place = 0;
  while (place < stems.length && stems[place].lemma !== lemma) place++;
  return place;
}

/** An abbreviation has lost the ending that an edit would change, and a symbol never had one. */
const mayBeEdited = ({ words }: Speller, form: string): boolean =>
  !form.endsWith(".") && words.stopAfter(form) < Stop.abbreviation && /[\p{L}\p{N}]/u.test(form);

function addEdits(speller: Speller, { form, tag }: TaggedWord, stems: Stem[]): void {
  const lower = stems[0].lemma;
  const edits = editsEnding(speller.edits, tag, lower);
  for (let at = 0; at < edits.length; at++) {
    const { rule, id } = edits[at];
    const lemma = applyRule(rule, lower, lower);
    if (lemma === null || placeOf(lemma, stems) < stems.length) continue;
    // A capital stays at the start of a word that gains letters there.
    const gains = rule[1] === "" && rule[2] !== "";
    const kept = form === lower ? lemma : gains ? speller.casing.capitalized(lemma) : applyRule(rule, form, lower);
    stems.push({ lemma, id, kept, source: "edit", tail: 0 });
  }
}

/** Where endings pile up, no edit may cover them all, but the word can still begin with a known lemma. */
function addCuts({ lexicon }: Speller, { form, tag }: TaggedWord, stems: Stem[]): void {
  const lower = stems[0].lemma;
  for (let length = 2; length < Math.min(lower.length, MAX_STEM_LENGTH); length++) {
    const lemma = lower.slice(0, length);
    if (placeOf(lemma, stems) < stems.length || attestationOf(lexicon.witnessesOf(lemma, form), tag, null) < 2)
      continue;
    const id = hashOf(lower.slice(length, length + 2));
    stems.push({ lemma, id, kept: form.slice(0, length), source: "cut", tail: 0 });
  }
}

function addTails({ lexicon, keyOf }: Speller, { form, tag }: TaggedWord, stems: Stem[]): void {
  const lower = stems[0].lemma;
  for (let tail = Math.min(lower.length - 2, MAX_STEM_LENGTH); tail >= SHORTEST_TAIL; tail--) {
    const known = lower.slice(-tail);
    const listed = lexicon.listedFor(known, tag);
    const lemmas = listed.length > 0 ? listed : lexicon.lemmasOf(known, tag);
    for (const own of lemmas) {
      const ending = keyOf(own);
      const lemma = lower.slice(0, -tail) + ending;
      const place = placeOf(lemma, stems);
      stems[place] ??= { lemma, id: 1, kept: form.slice(0, -tail) + ending, source: "edit", tail };
      stems[place].tail = tail;
    }
    if (lemmas.length > 0) return;
  }
}
