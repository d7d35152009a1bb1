// A word list and a treebank disagree in two ways. Where the treebank departs from the list again and again in the same
// way, that is its convention, and the list is rewritten. Where it gives a lemma that does not exist, that is a slip.
import { type Entry, type LemmaFinder, NO_TAG } from "../../models/lemmatizer/lexicon.ts";
import { featureKeysOf } from "../../models/lemmatizer/tagged-word.ts";
import { hasCapital } from "../../text/forms/known-words.ts";
import { frequent } from "../../text/forms/vocabulary.ts";
import { distinctBy, entryKey, groupedBy, type Use, wordKey } from "./uses.ts";

/** Gives a word in lower case, and a lemma without the marks between its parts. */
type Folding = (word: string) => string;

/** A difference is a convention if at least this many lemmas could show it, and this share of them do. */
const CONVENTION = { share: 2 / 3, lemmas: 5 };
const LONGEST_ENDING = 4;

export const foldedBy =
  (fold: Folding) =>
  ({ form, tag, lemma }: Entry): Entry => ({ form: fold(form), tag, lemma: fold(lemma) });

/** Finds the folded lemmas of the listed forms that the treebank has too. */
function finderAmong(listed: readonly Entry[], shown: readonly Entry[], fold: Folding): LemmaFinder {
  const forms = new Set(shown.map(({ form }) => form));
  const byWord = groupedBy(
    listed.filter(({ form }) => forms.has(form)),
    wordKey,
  );
  return (form, tag) => byWord.get(wordKey({ form, tag }))?.map(({ lemma }) => fold(lemma)) ?? [];
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** One lemma, as the list and the treebank write it. */
interface Pair {
  tag: string;
  theirs: string;
  ours: string;
}

/** Maps each cue to the outcome that `share` of its votes agree on. Without agreement it gets "", for no change. */
function outcomesByCue(
  votes: readonly [cue: string, outcome: string][],
  share = CONVENTION.share,
): Map<string, string> {
  const groups = [...groupedBy(votes, ([cue]) => cue)].filter(([, own]) => own.length >= CONVENTION.lemmas);
  return new Map(
    groups.map(([cue, own]) => {
      const [best] = frequent(own.map(([, outcome]) => outcome));
      return [cue, own.filter(([, outcome]) => outcome === best).length >= share * own.length ? best : ""];
    }),
  );
}

/** A treebank may write one letter for another, as е for ё. */
function respelling(pairs: readonly Pair[]): (lemma: string) => string {
  const aligned = pairs.filter(({ theirs, ours }) => theirs.length === ours.length);
  const letters = outcomesByCue(
    aligned.flatMap(({ theirs, ours }) =>
      theirs.split("").map((letter, at): [string, string] => [letter, ours[at] === letter ? "" : ours[at]]),
    ),
  );
  const changes = [...letters].filter(([, letter]) => letter !== "");
  return (lemma) => changes.reduce((sofar, [theirs, ours]) => sofar.replaceAll(theirs, ours), lemma);
}

/** A treebank may cite another form, as Nynorsk vere for vera. The longest ending that enough lemmas show decides. */
function reending(pairs: readonly Pair[]): (entry: Entry) => string {
  const cuesOf = (tag: string, lemma: string): string[] =>
    Array.from({ length: Math.min(LONGEST_ENDING, lemma.length) }, (_, less) => `${tag}\t${lemma.slice(-less - 1)}`);
  const outcomes = outcomesByCue(
    pairs.flatMap(({ tag, theirs, ours }) => {
      const kept = sharedStart(theirs, ours);
      const outcome = theirs === ours ? "" : `${theirs.slice(kept)}\t${ours.slice(kept)}`;
      return cuesOf(tag, theirs).map((cue): [string, string] => [cue, outcome]);
    }),
  );
  const confirmed = new Set(pairs.flatMap(({ tag, theirs, ours }) => (theirs === ours ? `${tag}\t${ours}` : [])));
  return ({ tag, lemma }) => {
    const outcome = outcomes.get(cuesOf(tag, lemma).findLast((cue) => outcomes.has(cue)) ?? "");
    if (!outcome || confirmed.has(`${tag}\t${lemma}`)) return lemma;
    const [from, to] = outcome.split("\t");
    return lemma.length > from.length && lemma.endsWith(from) ? lemma.slice(0, lemma.length - from.length) + to : lemma;
  };
}

function pairsOf(listed: readonly Entry[], shown: readonly Entry[], fold: Folding): Pair[] {
  const listedFor = finderAmong(listed, shown, fold);
  const pairs = shown.flatMap(({ form, tag, lemma: ours }) => {
    const likeness = (theirs: string): number => (theirs === ours ? Infinity : sharedStart(theirs, ours));
    const [theirs] = listedFor(form, tag).sort((a, b) => likeness(b) - likeness(a));
    return theirs === undefined ? [] : { tag, theirs, ours };
  });
  return distinctBy(pairs, (pair) => Object.values(pair).join("\t"));
}

const shownBy = (uses: readonly Use[], fold: Folding): Entry[] => distinctBy(uses.map(foldedBy(fold)), entryKey);

/** The list, with its lemmas as the treebank would write them. */
export function inConventionsOf(uses: readonly Use[], listed: readonly Entry[], fold: Folding): Entry[] {
  const shown = shownBy(uses, fold);
  const respelt = respelling(pairsOf(listed, shown, fold));
  const inOurLetters = listed.map((entry) => ({ ...entry, lemma: respelt(entry.lemma) }));
  const reended = reending(pairsOf(inOurLetters, shown, fold));
  return inOurLetters.map((entry) => ({ ...entry, lemma: reended(entry) }));
}

/** A list gives a tag's lemmas under another tag if it is right this often. */
const BORROWING_SHARE = 0.9;

/** Pairs each tag with one under which the list has its words, as it may have auxiliaries under VERB. */
export function borrowedTags(uses: readonly Use[], listed: readonly Entry[], fold: Folding): string[] {
  const shown = shownBy(uses, fold);
  const listedFor = finderAmong(listed, shown, fold);
  const lenders = [...new Set(listed.map(({ tag }) => tag))];
  const unlisted = shown.filter(({ form, tag }) => tag !== NO_TAG && listedFor(form, tag).length === 0);
  return [...groupedBy(unlisted, ({ tag }) => tag)].flatMap(([tag, entries]) => {
    function isReliable(lender: string): boolean {
      const lent = entries.filter(({ form }) => listedFor(form, lender).some((lemma) => lemma !== form));
      const right = lent.filter(({ form, lemma }) => listedFor(form, lender).includes(lemma));
      return right.length >= Math.max(CONVENTION.lemmas, BORROWING_SHARE * lent.length);
    }
    const lender = lenders.find(isReliable);
    return lender === undefined ? [] : `${tag}\t${lender}`;
  });
}

/**
 * Pairs each tag with the features that its listed lemmas are mostly wrong for, as where a treebank gives an adjective
 * that is a participle the lemma of its verb.
 */
export function unlistedFeatures(uses: readonly Use[], listed: readonly Entry[], fold: Folding): string[] {
  const listedFor = finderAmong(listed, shownBy(uses, fold), fold);
  const votes = distinctBy(uses, (use) => `${fold(use.lemma)}\t${use.tag}\t${use.feats}`).flatMap((use) => {
    const lemmas = listedFor(fold(use.form), use.tag);
    const outcome = lemmas.includes(fold(use.lemma)) ? "" : "wrong";
    return lemmas.length > 0 ? featureKeysOf(use).map((key): [string, string] => [key, outcome]) : [];
  });
  return [...outcomesByCue(votes, 0.5)].flatMap(([key, outcome]) => (outcome ? key : []));
}

/** A lemma that the treebank gives a form this often is no slip. */
const MIN_MEANT_USES = 3;

/**
 * Leaves out the uses whose form is listed, and whose rare lemma the list has nowhere. Only a list that has most words of
 * a tag can tell that a lemma does not exist, and none knows how the treebank marks the parts of a compound.
 */
export function withoutSlips(
  uses: readonly Use[],
  listed: readonly Entry[],
  unlisted: readonly string[],
  fold: Folding,
): Use[] {
  const shown = shownBy(uses, fold);
  const listedFor = finderAmong(listed, shown, fold);
  const lemmas = new Set(Array.from(new Set(listed.map(({ lemma }) => lemma)), fold));
  const isListed = ({ form, tag }: Entry): boolean => listedFor(fold(form), tag).length > 0;
  const byTag = groupedBy(shown, ({ tag }) => tag);
  const covered = [...byTag].filter(([, own]) => own.filter(isListed).length > own.length / 2).map(([tag]) => tag);
  const isSlip = ([use, ...others]: Use[]): boolean =>
    others.length + 1 < MIN_MEANT_USES &&
    covered.includes(use.tag) &&
    isListed(use) &&
    !featureKeysOf(use).some((key) => unlisted.includes(key)) &&
    !lemmas.has(fold(use.lemma)) &&
    fold(use.lemma).length === use.lemma.length;
  const slips = new Set([...groupedBy(uses, entryKey).values()].filter(isSlip).flat());
  return uses.filter((use) => !slips.has(use));
}

/** The lemmas of a tag keep their forms' capitals, or lose them, if this share of its words do. */
const CAPITALS_SHARE = 0.85;

/** Leaves out the uses that keep or lose a capital against the habit of their tag, unless their form regularly does so. */
export function withoutStrayCapitals(uses: readonly Use[]): Use[] {
  const capitalized = uses.filter(({ form }) => hasCapital(form) && !hasCapital(form.slice(1)));
  const strays = [...groupedBy(capitalized, ({ tag }) => tag).values()].flatMap((ofTag) => {
    const entries = distinctBy(ofTag, entryKey);
    const kept = entries.filter(({ lemma }) => hasCapital(lemma)).length / entries.length;
    if (Math.max(kept, 1 - kept) < CAPITALS_SHARE) return [];
    return [...groupedBy(ofTag, wordKey).values()].flatMap((own) => {
      const against = own.filter(({ lemma }) => hasCapital(lemma) !== kept > 0.5);
      return against.length >= Math.max(MIN_MEANT_USES, own.length / 2) ? [] : against;
    });
  });
  const left = new Set(strays);
  return uses.filter((use) => !left.has(use));
}
