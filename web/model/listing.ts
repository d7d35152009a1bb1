// Which sentences are listed, and in what order.
import { checkTree } from "../../src/document/check-tree.ts";
import { locate } from "../../src/document/locate.ts";
import { RootwardError, type Sentence } from "../../src/entries/common.ts";
import { compilePattern, type Pattern } from "../../src/entries/search.ts";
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

const FILTERS = {
  all: () => true,
  open: ({ conllu }) => !hasMark(conllu, DONE),
  done: ({ conllu }) => hasMark(conllu, DONE),
  corrected: ({ conllu }) => isCorrected(conllu),
  faulty: (entry) => faultsOf(sentenceIn(entry)).length > 0,
  disputed: ({ review }) => Boolean(review?.disagreements.length),
} satisfies Record<string, (entry: Entry) => boolean>;

export interface Query {
  filter: keyof typeof FILTERS;
  sorting: "text" | "doubt";
  pattern: string;
}

/** Sentences that the parser has not seen come after all that have a confidence, and those that are done come last. */
const RANK = { unseen: 2, done: 3 };

/** Whether a sentence is listed always follows from how it now stands. Only its rank is kept, so that it never jumps. */
export class Listing {
  /** This says what is wrong with the pattern. The pattern is then ignored. */
  fault = "";
  readonly query: Query;
  readonly #pattern: Pattern | undefined;
  #matches = new WeakMap<Entry, number[] | null>();
  readonly #ranks = new Map<number, number>();

  constructor(query: Query) {
    this.query = query;
    try {
      if (query.pattern.trim() !== "") this.#pattern = compilePattern(query.pattern);
    } catch (error) {
      this.fault = (error as Error).message;
    }
  }

  /** Gives the ids of the words that take part in a match, or null if the sentence is not to be listed. */
  matchedIn(entry: Entry): number[] | null {
    const known = this.#matches.get(entry);
    const ids = known === undefined ? this.#search(entry) : known;
    this.#matches.set(entry, ids);
    return ids;
  }

  /** The sentence `inHand`, which is being corrected, keeps its place whatever it becomes, and no other passes it. */
  listed(entries: readonly Entry[], inHand?: number): Entry[] {
    const listed = entries.filter((entry) => this.matchedIn(entry) || entry.key === inHand);
    if (this.query.sorting === "text") return listed;
    for (const [at, { key, conllu, stale, before, review }] of entries.entries()) {
      if (this.#ranks.has(key)) continue;
      const own = hasMark(conllu, DONE) ? RANK.done : stale ? undefined : review?.confidence;
      // The second half of a sentence that has been split stays with the first.
      const rank = inHand === undefined ? own : before ? this.#ranks.get(entries[at - 1]?.key) : undefined;
      if (rank !== undefined) this.#ranks.set(key, rank);
    }
    const rankOf = ({ key }: Entry): number => this.#ranks.get(key) ?? RANK.unseen;
    return listed.sort((a, b) => rankOf(a) - rankOf(b));
  }

  #search(entry: Entry): number[] | null {
    if (!FILTERS[this.query.filter](entry)) return null;
    if (!this.#pattern || this.fault) return [];
    try {
      const ids = this.#pattern.matches(sentenceIn(entry)).flatMap(({ matched }) => matched.map(({ id }) => id));
      return ids.length > 0 ? [...new Set(ids)] : null;
    } catch (error) {
      // A sentence whose heads form no tree matches nothing, and its card says what is wrong with it.
      if (error instanceof RootwardError && error.code.startsWith("TREE_")) return null;
      // A pattern that is too costly for one sentence would hold the page for minutes over all of them.
      [this.fault, this.#matches] = [(error as Error).message, new WeakMap()];
      return [];
    }
  }
}
