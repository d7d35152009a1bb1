// What given heads and labels rule out.
import { chuLiuEdmonds } from "../../decode/chu-liu-edmonds.ts";
import { RootwardError } from "../../document/errors.ts";
import type { Labels } from "../labels.ts";
import { type ArcWeights, type Example, hasKnownCell } from "../network.ts";

export const hasConstraints = ({ heads, deprels }: Example): boolean => hasKnownCell(heads) || hasKnownCell(deprels);

/**
 * The weights of the trees that agree with what the example gives. Other arcs are absent, and `withLabel` says what an
 * arc weighs when it must carry a certain label.
 */
export function constrain(
  { size, values }: ArcWeights,
  { heads, deprels }: Example,
  labels: Labels,
  withLabel: ((arc: number, label: number) => number) | null,
): ArcWeights {
  const allowed = new Float64Array(size * size).fill(-Infinity);
  for (let dep = 1; dep < size; dep++) {
    const [given, deprel] = [heads[dep - 1], deprels[dep - 1]];
    const label = labels.classOf(deprel);
    const [fromRoot, fromWord] = [labels.allows(deprel, 0), labels.allows(deprel, 1)];
    for (let head = given ?? 0; head <= (given ?? size - 1); head++) {
      if (given === null && !(head === 0 ? fromRoot : fromWord)) continue;
      const arc = dep * size + head;
      allowed[arc] = withLabel && label >= 0 ? withLabel(arc, label) : values[arc];
    }
  }
  return { size, values: allowed };
}

/** Throws unless some tree has the given heads and labels. The heads alone are known to allow one. */
export function checkConstraints(example: Example, labels: Labels): void {
  const { heads, deprels, location = "A sentence" } = example;
  const contradiction = (problem: string): RootwardError =>
    new RootwardError("CONTRADICTORY_CONSTRAINTS", `${location}: ${problem} Mend the cells, or replace one with _.`);
  for (const [word, head] of heads.entries()) {
    if (head === null || !labels.contradicts(deprels[word], head)) continue;
    throw contradiction(
      `Word ${word + 1} has HEAD ${head} and DEPREL ${deprels[word]}, but HEAD 0 and the label root go only with each other.`,
    );
  }
  if (!heads.includes(null)) return;
  const size = heads.length + 1;
  try {
    chuLiuEdmonds(constrain({ size, values: new Float64Array(size * size) }, example, labels, null));
  } catch {
    throw contradiction("No tree has all the given heads and labels: exactly one word must be the root.");
  }
}

/** Given heads are known to allow a tree, but they may cross, and then a projective search finds none. */
export function underConstraints<Tree>(example: Example, search: () => Tree): Tree {
  try {
    return search();
  } catch (error) {
    if (!(error instanceof RootwardError && error.code === "DECODE_NO_TREE" && hasConstraints(example))) throw error;
    const problem = "No tree of the kind asked for has all the given heads and labels.";
    const remedy = "If arcs cross, leave out `projective`.";
    throw new RootwardError("CONTRADICTORY_CONSTRAINTS", `${example.location}: ${problem} ${remedy}`);
  }
}
