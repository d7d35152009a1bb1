// The constraints that a treebank obeys. Only those bind its model, so another scheme is never forced into UD's.
import * as z from "zod";
import { extended, frequent, labelList, wordList } from "../../text/forms/vocabulary.ts";
import { type Analysis, type ClosedLists, createChecker, RULES, relationOf } from "../../trees/ud-rules.ts";
import type { Example } from "../network.ts";

export const constraintData = z.object({
  /**
   * The combinations of UPOS, XPOS and FEATS that training showed, parted by tabs. A cell that was not annotated is
   * empty.
   */
  tagSets: labelList(),
  /** The names of those of UD's rules that hold. */
  rules: labelList(),
  /** The lemmas that the language allows its auxiliaries and copulas. */
  auxiliaries: wordList(),
  copulas: wordList(),
});
export type ConstraintData = z.infer<typeof constraintData>;

/** What a head reads of the model's definition to keep to the constraints. The setting `rules` turns them on. */
export interface Constrained {
  settings: object;
  constraints?: ConstraintData;
}

export const obeysRules = (settings: object): boolean => (settings as { rules: boolean }).rules;

/** A rule that is broken no more often than this, where it applies, is broken by slips. */
const SLIP_RATE = 0.005;

function analysisOf({ heads, deprels, upos, feats, lemmas }: Example): Analysis[] {
  if (heads.includes(null) || deprels.includes(null)) return [];
  return [{ heads: heads as number[], deprels: deprels as string[], upos, feats, lemma: lemmas }];
}

function closedListsOf(analyses: readonly Analysis[], minCount: number, known?: ClosedLists): ClosedLists {
  const lemmasWhere = (fits: (analysis: Analysis, word: number) => boolean): string[] =>
    frequent(
      analyses.flatMap((analysis) => analysis.lemma?.filter((_, word) => fits(analysis, word)) ?? []),
      minCount,
    );
  const auxiliaries = lemmasWhere(({ upos }, word) => upos?.[word] === "AUX");
  const copulas = lemmasWhere(({ deprels }, word) => relationOf(deprels[word]) === "cop");
  return { auxiliaries: extended(known?.auxiliaries, auxiliaries), copulas: extended(known?.copulas, copulas) };
}

/**
 * Finds the rules that the first treebank obeys, among all or among those of `start`. With `isStrict` only the rules on
 * lemmas depend on the data. The lists of lemmas belong to the language, so further treebanks add to them.
 */
export function collectRules(
  examples: readonly Example[],
  isStrict: boolean,
  start?: ConstraintData,
): Omit<ConstraintData, "tagSets"> {
  const analyses = examples.filter(({ treebank }) => treebank === undefined).flatMap(analysisOf);
  const others = examples.filter(({ treebank }) => treebank !== undefined).flatMap(analysisOf);
  const listsOf = (minCount: number): ClosedLists => closedListsOf(analyses, minCount, start);

  const leeway = new Map<string, number>();
  const add = (rule: string, amount: number): unknown => leeway.set(rule, (leeway.get(rule) ?? 0) + amount);
  // The share of lemmas that are seen once estimates that of unseen ones (Good 1953), so they count against a closed
  // list.
  const check = createChecker(RULES, listsOf(2), (rule) => add(rule, SLIP_RATE));
  for (const { rule } of analyses.flatMap(check)) add(rule, -1);
  // With no AUX to go by, a list of none would forbid them all.
  if (listsOf(1).auxiliaries.length === 0) add("lemma-of-AUX", -1);
  if (listsOf(1).copulas.length === 0) add("lemma-of-cop", -1);

  const candidates = start?.rules ?? (analyses.length > 0 ? RULES.map(({ name }) => name) : []);
  const binds = (name: string): boolean => (isStrict && !name.startsWith("lemma-")) || (leeway.get(name) ?? 0) >= 0;
  return { rules: candidates.filter(binds), ...closedListsOf(others, 3, listsOf(1)) };
}
