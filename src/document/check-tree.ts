import type { ErrorCode } from "./error-codes.ts";
import { RootwardError } from "./errors.ts";
import { locate } from "./locate.ts";
import type { Sentence, Word } from "./sentence.ts";

const MAX_WORDS_NAMED = 10;

interface TreeOptions {
  /** Heads may be missing, as long as those that are given can be completed to a tree. */
  partial?: boolean;
  /** A whole tree from outside UD may have more roots than one. */
  severalRoots?: boolean;
}

/** Throws unless the heads form a tree with one root. O(n). */
export function checkTree(sentence: Sentence, options: TreeOptions = {}): void {
  for (const { code, word, problem } of treeFaults(sentence, options))
    throw new RootwardError(code, `${locate(sentence, word)}: ${problem}`);
}

/** Everything that keeps the heads from forming a tree with one root. */
export function* treeFaults(
  { words }: Sentence,
  { partial = false, severalRoots = false }: TreeOptions,
): Iterable<{ code: ErrorCode; word: number | undefined; problem: string }> {
  const fault = (code: ErrorCode, at: Word | undefined, problem: string) => ({ code, word: at?.id, problem });
  const remedy = "Set HEAD to the ID of another word, or to 0 for the root.";

  /** In this array a head that is missing or at fault is 0, so that it is part of no cycle. */
  const heads = new Int32Array(words.length + 1);
  for (const word of words) {
    const { head } = word;
    if (head === null) {
      if (!partial) yield fault("TREE_HEAD_MISSING", word, `${named([word])} has no head. ${remedy}`);
    } else if (!Number.isInteger(head) || head < 0 || head > words.length) {
      const problem = `${named([word])} has HEAD ${head}, but the last word is ${words.length}.`;
      yield fault("TREE_HEAD_RANGE", word, `${problem} ${remedy}`);
    } else if (head === word.id) {
      yield fault("TREE_SELF_LOOP", word, `${named([word])} is its own head. ${remedy}`);
    } else heads[word.id] = head;
  }

  const roots = words.filter((word) => word.head === 0);
  const mayHaveSeveral = severalRoots && roots.every(isOutsideUd) && words.every((word) => word.head !== null);
  if (roots.length > 1 && !mayHaveSeveral) {
    const problem = `${named(roots)} each have HEAD 0, but a tree has one root.`;
    const otherwise = severalRoots
      ? " A treebank from outside UD may have several, if it labels them ROOT, not root."
      : "";
    yield fault("TREE_SEVERAL_ROOTS", roots[1], `${problem} Keep one, and attach the others below it.${otherwise}`);
  }

  // Where every word has another word as its head, there is always a cycle to point at.
  const cycles = findCycles(heads).map((members) => members.map((id) => words[id - 1]));
  const loop = (cycle: Word[]): string => `the heads of ${named(cycle)} form a cycle`;
  if (!heads.includes(0, 1)) {
    const cycle = cycles.shift();
    const problem = cycle ? `there is no root, and ${loop(cycle)}` : "there are no words, and so no root";
    yield fault("TREE_NO_ROOT", cycle?.[0], `${problem}. Give one word HEAD 0.`);
  }
  for (const cycle of cycles)
    yield fault("TREE_CYCLE", cycle[0], `${loop(cycle)}. Attach one of them to a word outside it.`);
}

/** UD labels its one root `root`. The CoNLL 2006 treebanks, which allow several, use other labels. */
const isOutsideUd = ({ deprel }: Word): boolean => deprel !== null && !/^root(:|$)/.test(deprel);

/** The words of each cycle, in sentence order. */
function findCycles(heads: Int32Array): number[][] {
  const cycles: number[][] = [];
  const reachedFrom = new Int32Array(heads.length);
  for (let start = 1; start < heads.length; start++) {
    let id = start;
    for (; id !== 0 && reachedFrom[id] === 0; id = heads[id]) reachedFrom[id] = start;
    if (reachedFrom[id] !== start) continue;
    const members = new Set<number>();
    for (; !members.has(id); id = heads[id]) members.add(id);
    cycles.push([...members].sort((a, b) => a - b));
  }
  return cycles;
}

function named(words: readonly Word[]): string {
  const names = words.slice(0, MAX_WORDS_NAMED).map(({ id, form }) => `${id} "${form}"`);
  if (words.length > MAX_WORDS_NAMED) names.push(`${words.length - MAX_WORDS_NAMED} more`);
  return names.length === 1 ? `word ${names[0]}` : `words ${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
}
