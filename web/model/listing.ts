// Which sentences are listed, and in what order.
import { checkTree } from "../../src/document/check-tree.ts";
import { locate } from "../../src/document/locate.ts";
import type { Sentence } from "../../src/document/sentence.ts";
import { ruleBreaches } from "../../src/trees/breaches.ts";
import { UNIVERSAL_RELATIONS, UNIVERSAL_TAGS } from "../../src/trees/inventory.ts";
import { relationOf } from "../../src/trees/ud-rules.ts";
import { type Entry, sentenceIn } from "./draft.ts";
import { DONE, hasMark, isCorrected, isPinned } from "./marks.ts";

export interface Fault {
  word?: number;
  message: string;
}

/** Only what a person typed here is checked, since a file or a model may follow another scheme throughout. */
const slipsIn = ({ words }: Sentence): Fault[] =>
  words.flatMap((word) => {
    const { id, upos, deprel } = word;
    const isOddTag = isPinned(word, "upos") && upos !== null && !UNIVERSAL_TAGS.includes(upos);
    const isOddLabel = isPinned(word, "deprel") && !UNIVERSAL_RELATIONS.includes(relationOf(deprel ?? "dep"));
    return [
      ...(isOddTag ? [{ word: id, message: `UD has no part of speech “${upos}”.` }] : []),
      ...(isOddLabel ? [{ word: id, message: `UD has no relation “${deprel}”.` }] : []),
    ];
  });

/** The breaches of UD's rules, after any fault in the shape of the tree. */
export function faultsOf({ source: _source, ...sentence }: Sentence): Fault[] {
  const faults = [...slipsIn(sentence), ...ruleBreaches(sentence)];
  try {
    checkTree(sentence, { partial: true, severalRoots: true });
    return faults;
  } catch (error) {
    const problem = (error as Error).message.slice(locate(sentence).length).replace(/^(?:, word \d+)?: /, "");
    return [{ message: `This is not a tree: ${problem}` }, ...faults];
  }
}

export const FILTERS = {
  all: () => true,
  open: ({ conllu }) => !hasMark(conllu, DONE),
  done: ({ conllu }) => hasMark(conllu, DONE),
  corrected: ({ conllu }) => isCorrected(conllu),
  faulty: (entry) => faultsOf(sentenceIn(entry)).length > 0,
  disputed: ({ review }) => Boolean(review?.disagreements.length),
} satisfies Record<string, (entry: Entry) => boolean>;

/** Sentences that the parser has not seen come after the others, and those that are done come last. */
export function byDoubt(entries: readonly Entry[]): Entry[] {
  const rank = ({ conllu, review }: Entry): number => (hasMark(conllu, DONE) ? 3 : (review?.confidence ?? 2));
  return entries
    .map((entry) => ({ entry, rank: rank(entry) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}

/** Keeps a list as it was while its sentences are edited. A new sentence comes after the one that it was split from. */
export function followed(listed: readonly number[], known: ReadonlySet<number>, entries: readonly Entry[]): number[] {
  const present = new Set(entries.map(({ key }) => key));
  const keys = listed.filter((key) => present.has(key));
  for (const [at, { key }] of entries.entries()) {
    const after = known.has(key) ? -1 : keys.indexOf(entries[at - 1]?.key);
    if (after >= 0) keys.splice(after + 1, 0, key);
  }
  return keys;
}
