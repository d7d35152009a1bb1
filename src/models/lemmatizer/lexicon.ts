// The lemmas that a model has been told, by its treebank and by word lists. Each table is an automaton whose lines hold
// a key, a tag, a note, and the rule that turns the key into a lemma. Rules repeat where lemmas would not.
import * as z from "zod";
import { isContact } from "../../text/forms/addresses.ts";
import { type Automaton, automatonOf, automatonSchema, finderIn, linesOf } from "../../text/forms/automaton.ts";
import { labelList, wordList } from "../../text/forms/vocabulary.ts";
import type { Example } from "../network.ts";
import { applyRule, type Rule, ruleBetween } from "./edits.ts";

export const NO_TAG = "_";

export type Entry = Record<"form" | "tag" | "lemma", string>;

/** Leaves out the lemmas of misspelt words and of words with a stray space, which do not follow from their forms. */
export function trustedLemmas({ lemmas = [], feats, heads, deprels }: Example): (string | null)[] {
  const broken = deprels.flatMap((deprel, word) => (deprel === "goeswith" ? [word + 1, heads[word]] : []));
  return lemmas.map((lemma, word) => (broken.includes(word + 1) || feats[word]?.includes("Typo=Yes") ? null : lemma));
}

export const lexiconData = z.object({
  /** The treebank's forms, as they are written. The note ranks the lemmas of a form and tag, commonest first. */
  forms: automatonSchema,
  /** The treebank's lemmas, by their keys. The note tells whether more than one form has shown the lemma. */
  lemmas: automatonSchema,
  /** The forms of the word lists, in lower case. */
  listed: automatonSchema,
  /** Each of these is a tag, a tab, and another tag under which the lists may have its words. */
  borrowed: labelList(),
  /** The treebank's auxiliaries, each as a form, a tab and a lemma. */
  auxiliaries: wordList(),
});
export type LexiconData = z.infer<typeof lexiconData>;

/** A longer form or lemma is no word of a language. */
const MAX_LENGTH = 200;
const SHOWN_BY_SEVERAL = "+";

/** A model is passed on to others, so no address or handle gets into its automata, which cannot be scrubbed later. */
const isFit = (word: string): boolean => word.length <= MAX_LENGTH && !/[\t\n]/.test(word) && !isContact(word);

/** Where no rule that keeps some letters gives the lemma's capitals, the rule replaces the whole key. */
function lineOf(key: string, tag: string, note: string, lemma: string): string {
  const rule = ruleBetween(key, lemma) ?? ["lower", "", "", key.toLowerCase(), lemma];
  return [key, tag, note, ...rule].join("\t");
}

const fitAmong = (entries: readonly Entry[]): Entry[] =>
  entries.filter(({ form, lemma }) => isFit(form) && (lemma === form || isFit(lemma)));

export const tableOf = (entries: readonly Entry[]): Automaton =>
  automatonOf(fitAmong(entries).map(({ form, tag, lemma }) => lineOf(form, tag, "", lemma)));

/**
 * The treebank's tables. The entries of a form and tag come commonest first. `keyOf` gives the key of a lemma, and
 * `witnesses` are further entries that only show their lemmas to exist.
 */
export function treebankTables(
  entries: readonly Entry[],
  keyOf: (lemma: string) => string,
  witnesses: readonly Entry[] = [],
): Omit<LexiconData, "listed" | "borrowed"> {
  const ranks = new Map<string, number>();
  const forms = fitAmong(entries).map(({ form, tag, lemma }) => {
    const rank = ranks.get(`${form}\t${tag}`) ?? 0;
    ranks.set(`${form}\t${tag}`, rank + 1);
    return lineOf(form, tag, "+".repeat(rank), lemma);
  });
  const shown = new Map<string, Entry & { note: string }>();
  for (const entry of fitAmong(entries.concat(witnesses))) {
    const key = `${entry.tag}\t${entry.lemma}`;
    shown.set(key, { ...entry, note: shown.has(key) ? SHOWN_BY_SEVERAL : "" });
  }
  return {
    forms: automatonOf(forms),
    lemmas: automatonOf(Array.from(shown.values(), ({ tag, note, lemma }) => lineOf(keyOf(lemma), tag, note, lemma))),
    auxiliaries: entries.flatMap(({ form, tag, lemma }) => (tag === "AUX" ? `${form}\t${lemma}` : [])),
  };
}

/** A line without its key. */
interface Reading {
  readonly tag: string;
  readonly note: string;
  readonly rule: Rule;
}

function readingOf(rest: string): Reading {
  const [tag, note, ...rule] = rest.split("\t");
  return { tag, note, rule: rule as Rule };
}

const lemmaOf = (key: string, { rule }: Reading): string => applyRule(rule, key) ?? key;

/** All the entries of a table of forms. */
export const entriesIn = (table: Automaton): Entry[] =>
  linesOf(table).map((line) => {
    const form = line.slice(0, line.indexOf("\t"));
    const reading = readingOf(line.slice(form.length + 1));
    return { form, tag: reading.tag, lemma: lemmaOf(form, reading) };
  });

/** Gives the lemmas that a table has for a form and tag. */
export type LemmaFinder = (form: string, tag: string) => string[];

function lemmasAmong(readings: readonly Reading[], form: string, tag: string): string[] {
  const lemmas: string[] = [];
  for (let at = 0; at < readings.length; at++) if (readings[at].tag === tag) lemmas.push(lemmaOf(form, readings[at]));
  return lemmas;
}

export function lemmaFinderIn(table: Automaton): LemmaFinder {
  const readingsOf = finderIn(table, readingOf);
  return (form, tag) => lemmasAmong(readingsOf(form), form, tag);
}

export type Witness = Omit<Entry, "form">;

/**
 * Gives 2 if a witness has the tag, 1 if there are only witnesses with other tags, and otherwise 0. If `spelling` is
 * given, only witnesses with that lemma count.
 */
export function attestationOf(witnesses: readonly Witness[], tag: string, spelling: string | null): number {
  let level = 0;
  for (let at = 0; at < witnesses.length; at++) {
    const witness = witnesses[at];
    if (spelling === null || spelling === witness.lemma) level = Math.max(level, witness.tag === tag ? 2 : 1);
  }
  return level;
}

export interface Lexicon {
  /** The treebank's lemmas of a form, commonest first. */
  lemmasOf: LemmaFinder;
  /** The word lists' lemmas of a form in lower case. */
  listedFor: LemmaFinder;
  /** The treebank's lemmas that have this key, but for those that only `form` has shown: no word vouches for itself. */
  witnessesOf(key: string, form: string): Witness[];
}

export function lexiconOf({ forms, lemmas, listed, borrowed }: LexiconData): Lexicon {
  const [lemmasOf, readingsOf] = [lemmaFinderIn(forms), finderIn(lemmas, readingOf)];
  const listedAs = finderIn(listed, readingOf);
  const lenders = new Map(borrowed.map((pair) => pair.split("\t") as [string, string]));
  return {
    lemmasOf,
    listedFor(form, tag) {
      const readings = listedAs(form);
      const own = lemmasAmong(readings, form, tag);
      const lender = own.length === 0 && readings.length > 0 ? lenders.get(tag) : undefined;
      return lender === undefined ? own : lemmasAmong(readings, form, lender);
    },
    witnessesOf(key, form) {
      const readings = readingsOf(key);
      const witnesses: Witness[] = [];
      for (let at = 0; at < readings.length; at++) {
        const { tag, note } = readings[at];
        const lemma = lemmaOf(key, readings[at]);
        if (note === SHOWN_BY_SEVERAL || !lemmasOf(form, tag).includes(lemma)) witnesses.push({ tag, lemma });
      }
      return witnesses;
    },
  };
}
