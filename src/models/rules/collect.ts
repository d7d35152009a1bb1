// Which of UD's rules a treebank obeys. Only those bind its model, so another scheme is never forced into UD's.

import { extended, frequent, type Vocabularies } from "../../text/forms/vocabulary.ts";
import { type Analysis, type ClosedLists, createChecker, RULES, relationOf } from "../../trees/ud-rules.ts";
import type { Example } from "../network.ts";

/** A rule that is broken no more often than this, where it applies, is broken by slips. */
const SLIP_RATE = 0.005;

function analysisOf({ heads, deprels, upos, feats, lemmas }: Example): Analysis[] {
  if (heads.includes(null) || deprels.includes(null)) return [];
  return [{ heads: heads as number[], deprels: deprels as string[], upos, feats, lemma: lemmas }];
}

function closedListsOf(analyses: readonly Analysis[], minCount: number, earlier?: Partial<ClosedLists>): ClosedLists {
  const lemmasWhere = (fits: (analysis: Analysis, word: number) => boolean): string[] =>
    frequent(
      analyses.flatMap((analysis) => analysis.lemma?.filter((_, word) => fits(analysis, word)) ?? []),
      minCount,
    );
  return {
    auxiliaries: extended(
      earlier?.auxiliaries ?? [],
      lemmasWhere(({ upos }, word) => upos?.[word] === "AUX"),
    ),
    copulas: extended(
      earlier?.copulas ?? [],
      lemmasWhere(({ deprels }, word) => relationOf(deprels[word]) === "cop"),
    ),
  };
}

/**
 * An earlier model keeps those of its rules that the new data obeys too. With `isStrict` only the lists of lemmas depend
 * on the data. The lists belong to the language, so the `others`, from further treebanks, add to them.
 */
export function collectRules(
  examples: readonly Example[],
  earlier?: Vocabularies,
  isStrict = false,
  others: readonly Example[] = [],
): Vocabularies {
  const analyses = examples.flatMap(analysisOf);
  const listsOf = (minCount: number): ClosedLists => closedListsOf(analyses, minCount, earlier);

  const leeway = new Map<string, number>();
  const add = (rule: string, amount: number): unknown => leeway.set(rule, (leeway.get(rule) ?? 0) + amount);
  // The share of lemmas that are seen once estimates that of unseen ones (Good 1953), so they count against a closed list.
  const check = createChecker(RULES, listsOf(2), (rule) => add(rule, SLIP_RATE));
  for (const { rule } of analyses.flatMap(check)) add(rule, -1);
  // With no AUX to go by, a list of none would forbid them all.
  if (listsOf(1).auxiliaries.length === 0) add("lemma-of-AUX", -1);
  if (listsOf(1).copulas.length === 0) add("lemma-of-cop", -1);

  const candidates = earlier?.rules ?? (analyses.length > 0 ? RULES.map(({ name }) => name) : []);
  const binds = (name: string): boolean => (isStrict && !name.startsWith("lemma-")) || (leeway.get(name) ?? 0) >= 0;
  return { rules: candidates.filter(binds), ...closedListsOf(others.flatMap(analysisOf), 3, listsOf(1)) };
}
