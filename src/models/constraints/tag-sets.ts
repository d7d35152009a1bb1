// UPOS, XPOS and FEATS are chosen together, among the sets of them that training showed.
import type { Floats } from "../../nn/matrix.ts";
import { extended, frequent, lookupIn } from "../../text/forms/vocabulary.ts";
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

export interface ScoredSet {
  classes: readonly number[];
  score: number;
}

/** Classes, scores and given cells are in the order of the learnt columns. −1 is a cell that is not given. */
export interface Agreement {
  allows(classes: readonly number[]): boolean;
  /** Finds the set whose scores have the highest sum, among those that have the given classes and pass `fits`. */
  best(
    scores: readonly Floats[],
    given: readonly number[],
    fits?: (classes: readonly number[]) => boolean,
  ): ScoredSet | null;
}

function keyOf(classes: readonly number[], sizes: readonly number[]): number {
  let key = 0;
  for (let column = 0; column < sizes.length; column++) key = key * sizes[column] + classes[column];
  return key;
}

export function agreementOf(tagSets: readonly string[], tags: Record<TagColumn, readonly string[]>): Agreement {
  const columns = TAG_COLUMNS.filter((column) => tags[column].length > 0);
  const lookups = columns.map((column) => lookupIn(tags[column]));
  const sets = tagSets.flatMap((set) => {
    const all = set.split("\t");
    const cells = columns.map((column) => all[TAG_COLUMNS.indexOf(column)] ?? "");
    const classes = cells.map((cell, column) => lookups[column](cell));
    return classes.every((own, column) => own !== ANY || cells[column] === "") ? [classes] : [];
  });
  const sizes = columns.map((column) => tags[column].length);
  const whole = new Set(sets.filter((set) => !set.includes(ANY)).map((set) => keyOf(set, sizes)));

  return {
    allows: (classes) => whole.has(keyOf(classes, sizes)),
    best(scores, given, fits = () => true) {
      let free: number[] | undefined;
      const freeChoice = (): number[] =>
        (free ??= scores.map((own, at) => (given[at] === ANY ? own.indexOf(Math.max(...own)) : given[at])));
      const hasGiven = given.some((own) => own !== ANY);
      const keepsGiven = (set: readonly number[]): boolean =>
        set.every((own, at) => own === ANY || given[at] === ANY || own === given[at]);
      const candidates = hasGiven ? sets.filter(keepsGiven) : sets;

      let best: ScoredSet | null = null;
      for (const set of candidates.length > 0 ? candidates : [freeChoice()]) {
        let score = 0;
        for (let at = 0; at < set.length; at++) score += scores[at][set[at] === ANY ? freeChoice()[at] : set[at]];
        if (best && score <= best.score) continue;
        const classes = set.includes(ANY) ? set.map((own, at) => (own === ANY ? freeChoice()[at] : own)) : set;
        if (fits(classes)) best = { classes, score };
      }
      return best;
    },
  };
}
