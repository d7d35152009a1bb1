// The lemmas that a model has been told. Each entry of its lists is a form, a tag and a lemma, parted by tabs.

import { memoized } from "../../document/strings.ts";
import { lazily } from "../../text/forms/memo.ts";
import { frequent, indexBy } from "../../text/forms/vocabulary.ts";
import type { Example } from "../network.ts";

export const NO_TAG = "_";

type LexiconLists = Record<"lexicon" | "homographs" | "listedLemmas", readonly string[]>;

/** A form and tag have one lemma if it has this share of their uses. Otherwise the context must decide. */
const DOMINANT_SHARE = 0.9;
/** A punctuation mark or symbol with fewer uses than this gets no entry, and so is its own lemma. */
const MIN_USES_OF_MARK = 10;

/** Leaves out the lemmas of misspelt words and of words with a stray space, which do not follow from their forms. */
export function trustedLemmas({ lemmas = [], feats, heads, deprels }: Example): (string | null)[] {
  const broken = deprels.flatMap((deprel, word) => (deprel === "goeswith" ? [word + 1, heads[word]] : []));
  return lemmas.map((lemma, word) => (broken.includes(word + 1) || feats[word]?.includes("Typo=Yes") ? null : lemma));
}

/** `lexicon` has the forms with one lemma, and `homographs` those with several, the commonest first. */
export function collectLexicon(examples: readonly Example[], tagged: boolean): Omit<LexiconLists, "listedLemmas"> {
  const uses = new Map<string, string[]>();
  for (const example of examples) {
    for (const [word, lemma] of trustedLemmas(example).entries()) {
      const key = `${example.forms[word]}\t${(tagged && example.upos[word]) || NO_TAG}`;
      if (lemma !== null && !uses.get(key)?.push(lemma)) uses.set(key, [lemma]);
    }
  }
  const [lexicon, homographs]: string[][] = [[], []];
  for (const [key, lemmas] of uses) {
    if (lemmas.length < MIN_USES_OF_MARK && /^[\p{P}\p{S}]+\t/u.test(key)) continue;
    const distinct = frequent(lemmas);
    const share = lemmas.filter((lemma) => lemma === distinct[0]).length / lemmas.length;
    if (share >= DOMINANT_SHARE) lexicon.push(`${key}\t${distinct[0]}`);
    else homographs.push(...distinct.map((lemma) => `${key}\t${lemma}`));
  }
  return { lexicon, homographs };
}

export type Entry = Record<"form" | "tag" | "lemma", string>;

export function entryOf(line: string): Entry {
  const first = line.indexOf("\t");
  const last = line.lastIndexOf("\t");
  return { form: line.slice(0, first), tag: line.slice(first + 1, last), lemma: line.slice(last + 1) };
}

const formIn = (line: string): string => line.slice(0, line.indexOf("\t"));

const NO_LEMMAS: readonly string[] = [];

function hasTag(tag: string): (line: string) => boolean {
  const cell = `\t${tag}\t`;
  return (line) => line.includes(cell);
}

/** Finds the entries of a list by some key. The list is indexed when it is first needed. */
function entriesBy(lines: readonly string[], keyOf: (line: string) => string): (key: string) => Entry[] {
  const placesOf = indexBy(lines, keyOf);
  return (key) => entriesAt(lines, placesOf(key));
}

function entriesAt(lines: readonly string[], places: readonly number[]): Entry[] {
  const entries: Entry[] = [];
  for (let at = 0; at < places.length; at++) entries.push(entryOf(lines[places[at]]));
  return entries;
}

function lemmasWith(tag: string, entries: readonly Entry[]): string[] {
  const lemmas: string[] = [];
  for (let at = 0; at < entries.length; at++) if (entries[at].tag === tag) lemmas.push(entries[at].lemma);
  return lemmas;
}

/** Of two entries with the tag, the later counts. */
export function lemmaAmong(entries: readonly Entry[], tag: string): string | undefined {
  for (let at = entries.length - 1; at >= 0; at--) if (entries[at].tag === tag) return entries[at].lemma;
  return undefined;
}

export interface Lexicon {
  /** The treebank's entries for a form that has one lemma with each tag. */
  entriesFor(form: string): readonly Entry[];
  lemmaOf(form: string, tag: string): string | undefined;
  homographsOf(form: string, tag: string): readonly string[];
  /** What `train --lexicon` gave for a form in lower case. */
  listedFor(form: string, tag: string): readonly string[];
  /** The treebank's entries for a lemma in lower case. */
  entriesOf(lemma: string): readonly Entry[];
  entriesWithTag(tag: string): readonly Entry[];
}

/** `listedLemmas` has its forms in lower case. */
export function lexiconOf(
  { lexicon, homographs, listedLemmas }: LexiconLists,
  lower: (word: string) => string,
): Lexicon {
  const [entriesFor, severalFor, listed] = [lexicon, homographs, listedLemmas].map((own) => entriesBy(own, formIn));
  const isListed = memoized((tag) => listedLemmas.some(hasTag(tag)));
  const lines = lazily(() => lexicon.concat(homographs));
  const byLemma = lazily(() => entriesBy(lines(), (line) => lower(line.slice(line.lastIndexOf("\t") + 1))));
  return {
    entriesFor,
    lemmaOf: (form, tag) => lemmaAmong(entriesFor(form), tag),
    homographsOf: (form, tag) => lemmasWith(tag, severalFor(form)),
    listedFor: (form, tag) => (isListed(tag) ? lemmasWith(tag, listed(form)) : NO_LEMMAS),
    entriesOf: (lemma) => byLemma()(lemma),
    entriesWithTag: memoized((tag) => lines().filter(hasTag(tag)).map(entryOf)),
  };
}
