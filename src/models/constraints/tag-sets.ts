// UPOS, XPOS and FEATS are chosen together, among the sets of them that training showed.
import { type Floats, type Matrix, rowOf } from "../../nn/matrix.ts";
import { extended, frequent, lookupIn } from "../../text/forms/vocabulary.ts";
import type { Choice } from "../component.ts";
import { type Example, TAG_COLUMNS, type TagColumn } from "../network.ts";

/** Stands for a column that a word was not annotated with, in which any class will do. */
const ANY = -1;

export function collectTagSets(examples: readonly Example[], known?: readonly string[]): string[] {
  function* cells(): Iterable<string> {
    for (const { upos, xpos, feats } of examples)
      for (let word = 0; word < upos.length; word++) yield [upos[word], xpos[word], feats[word]].join("\t");
  }
  const sets = extended(known, frequent(cells())).map((set) => set.split("\t"));
  const whole = sets.filter((set) => !set.includes(""));
  // A set with gaps would allow anything in them, so it counts only where no whole one can fill them.
  const addsNothing = (set: string[]): boolean =>
    set.includes("") && whole.some((other) => set.every((cell, column) => cell === "" || cell === other[column]));
  return sets.filter((set) => !addsNothing(set)).map((set) => set.join("\t"));
}

/** A set has a class for each learnt column. So have `given` cells, where ANY is one that is not given. */
export type TagSet = readonly number[];

export interface Agreement {
  readonly sets: readonly TagSet[];
  readonly hasGaps: boolean;
  /** The number of classes in each column, which are the radices of a set's key. */
  readonly sizes: readonly number[];
  /** The keys of the sets that have no gaps. */
  readonly keys: ReadonlySet<number>;
}

export function agreementOf(tagSets: readonly string[], tags: Record<TagColumn, readonly string[]>): Agreement {
  const columns = TAG_COLUMNS.filter((column) => tags[column].length > 0);
  const lookups = columns.map((column) => lookupIn(tags[column]));
  const sets = tagSets.flatMap((set) => {
    const all = set.split("\t");
    const cells = columns.map((column) => all[TAG_COLUMNS.indexOf(column)] ?? "");
    const classes = Array.from(cells, (cell, column) => lookups[column](cell));
    return classes.every((own, column) => own !== ANY || cells[column] === "") ? [classes] : [];
  });
  const sizes = columns.map((column) => tags[column].length);
  const whole = sets.filter((set) => !set.includes(ANY));
  const keys = new Set(whole.map((set) => set.reduce((key, own, column) => key * sizes[column] + own, 0)));
  return { sets, hasGaps: whole.length < sets.length, sizes, keys };
}

/** Whether training showed the classes that `chosen` has for a row. `chosen` has an array for each column. */
export function isKnownSet({ sizes, keys }: Agreement, chosen: readonly Floats[], row: number): boolean {
  let key = 0;
  for (let column = 0; column < sizes.length; column++) key = key * sizes[column] + (chosen[column][row] | 0);
  return keys.has(key);
}

/**
 * Finds the set whose scores in a row have the highest sum, among those that have the `given` classes and pass `fits`.
 * Its regret is what `fits` costs it.
 */
export function bestSet(
  { sets, hasGaps }: Agreement,
  scores: readonly Matrix[],
  row: number,
  given: TagSet,
  fits: (set: TagSet) => boolean = () => true,
): Choice<TagSet> | null {
  if (!hasGaps && given.every((own) => own === ANY) && sets.length > 0) return bestAmong(sets, scores, row, fits);
  const free = Array.from(given, (own, column) => (own === ANY ? placeOfHighest(rowOf(scores[column], row)) : own));
  const candidates = sets
    .filter((set) => set.every((own, column) => own === ANY || given[column] === ANY || own === given[column]))
    .map((set) => (set.includes(ANY) ? Array.from(set, (own, column) => (own === ANY ? free[column] : own)) : set));
  return bestAmong(candidates.length > 0 ? candidates : [free], scores, row, fits);
}

const placeOfHighest = (scores: Floats): number => scores.indexOf(Math.max(...scores));

function bestAmong(
  sets: readonly TagSet[],
  scores: readonly Matrix[],
  row: number,
  fits: (set: TagSet) => boolean,
): Choice<TagSet> | null {
  // The three columns are written out, since this loop runs over a thousand sets or more.
  const [first, second, third] = scores.map((own) => rowOf(own, row));
  let highest = -Infinity;
  let highestFitting = -Infinity;
  let item: TagSet | null = null;
  for (let at = 0; at < sets.length; at++) {
    const set = sets[at];
    const score = first[set[0]] + (second ? second[set[1]] : 0) + (third ? third[set[2]] : 0);
    if (score <= highestFitting) continue;
    if (score > highest) highest = score;
    if (!fits(set)) continue;
    highestFitting = score;
    item = set;
  }
  return item && { item, regret: highest - highestFitting };
}
