import { RootwardError } from "./errors.ts";
import { locate } from "./locate.ts";
import type { Sentence, Word } from "./sentence.ts";

const MAX_WORDS_NAMED = 10;

/**
 * Throws unless the heads form a tree with one root. With `partial`, heads may be missing, as long as those that are
 * given can be completed to such a tree. With `severalRoots`, a whole tree from outside UD may have more roots. O(n).
 */
export function checkTree(
  sentence: Sentence,
  { partial = false, severalRoots = false }: { partial?: boolean; severalRoots?: boolean } = {},
): void {
  const { words } = sentence;
  const fault = (code: string, at: Word | undefined, problem: string) =>
    new RootwardError(code, `${locate(sentence, at?.id)}: ${problem}`);
  const remedy = "Set HEAD to the ID of another word, or to 0 for the root.";

  for (const word of words) {
    const { head } = word;
    if (head === null) {
      if (!partial) throw fault("TREE_HEAD_MISSING", word, `${named([word])} has no head. ${remedy}`);
    } else if (!Number.isInteger(head) || head < 0 || head > words.length) {
      const problem = `${named([word])} has HEAD ${head}, but the last word is ${words.length}.`;
      throw fault("TREE_HEAD_RANGE", word, `${problem} ${remedy}`);
    } else if (head === word.id) {
      throw fault("TREE_SELF_LOOP", word, `${named([word])} is its own head. ${remedy}`);
    }
  }

  const roots = words.filter((word) => word.head === 0);
  const mayHaveSeveral = severalRoots && roots.every(isOutsideUd) && words.every((word) => word.head !== null);
  if (roots.length > 1 && !mayHaveSeveral) {
    const problem = `${named(roots)} each have HEAD 0, but a tree has one root.`;
    const otherwise = severalRoots
      ? " A treebank from outside UD may have several, if it labels them ROOT, not root."
      : "";
    throw fault("TREE_SEVERAL_ROOTS", roots[1], `${problem} Keep one, and attach the others below it.${otherwise}`);
  }

  // Where every word has another word as its head, there is always a cycle to point at.
  const cycle = findCycle(words);
  const loop = `the heads of ${named(cycle)} form a cycle`;
  if (words.every((word) => word.head !== 0 && word.head !== null)) {
    const problem = cycle.length > 0 ? `there is no root, and ${loop}` : "there are no words, and so no root";
    throw fault("TREE_NO_ROOT", cycle[0], `${problem}. Give one word HEAD 0.`);
  }
  if (cycle.length > 0) throw fault("TREE_CYCLE", cycle[0], `${loop}. Attach one of them to a word outside it.`);
}

/** UD labels its one root `root`. The CoNLL 2006 treebanks, which allow several, use other labels. */
const isOutsideUd = ({ deprel }: Word): boolean => deprel !== null && !/^root(:|$)/.test(deprel);

/** The words of one cycle in sentence order, or none. */
function findCycle(words: readonly Word[]): Word[] {
  const headOf = (id: number) => words[id - 1].head ?? 0;
  const reachedFrom = new Int32Array(words.length + 1);
  for (let start = 1; start <= words.length; start++) {
    let id = start;
    for (; id !== 0 && reachedFrom[id] === 0; id = headOf(id)) reachedFrom[id] = start;
    if (reachedFrom[id] !== start) continue;
    const members = new Set<number>();
    for (; !members.has(id); id = headOf(id)) members.add(id);
    return words.filter((word) => members.has(word.id));
  }
  return [];
}

function named(words: readonly Word[]): string {
  const names = words.slice(0, MAX_WORDS_NAMED).map(({ id, form }) => `${id} "${form}"`);
  if (words.length > MAX_WORDS_NAMED) names.push(`${words.length - MAX_WORDS_NAMED} more`);
  return names.length === 1 ? `word ${names[0]}` : `words ${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
}
