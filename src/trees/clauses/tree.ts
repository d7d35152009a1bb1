// A sentence's basic tree, seen as clauses: which words are predicates, and which small words belong to each.
import type { Sentence, Word } from "../../document/sentence.ts";
import { basicGraph } from "../graph.ts";
import { firstConjunct, hasRelation, headOf, isVerb, SUBJECTS } from "../relations.ts";
import type { Cues } from "./cues.ts";
import type { ListName } from "./lists.ts";

export const OUTER_SUBJECTS = ["nsubj:outer", "csubj:outer"];
export const COMPLEMENTS = ["ccomp", "xcomp", "csubj"];
export const GOVERNED = [...COMPLEMENTS, "advcl"];
const CLAUSAL = ["root", "acl", "parataxis", "conj", ...GOVERNED];
/** The words that make one whole with a verb. Korean treebanks join auxiliaries by `flat`. */
const VERB_GROUP = ["aux", "cop", "mark", "case", "cc", "fixed", "flat", "dep"];

export const inOrder = (words: readonly Word[]): Word[] => [...new Set(words)].sort((a, b) => a.id - b.id);

/** Computes the value for each key once, since every conjunct of a long list asks the same of the first. */
export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

export class ClauseTree {
  readonly words: readonly Word[];
  readonly cues: Cues;
  readonly #children: Word[][];
  readonly #predicates = new Set<Word>();

  /** The heads must have no cycle. */
  constructor(sentence: Sentence, cues: Cues) {
    this.words = sentence.words;
    this.cues = cues;
    this.#children = basicGraph(sentence).below.map((edges) => edges.map(({ dep }) => this.words[dep - 1]));
    for (const word of this.words) {
      if (word.head && cues.is("markerVerbs", word)) continue;
      const isClausalVerb = isVerb(word) && hasRelation(word, ...CLAUSAL);
      // A verb that is made a noun to give a reason, as in Korean "-기 때문에", keeps its object.
      const isNominalized = cues.is("reasons", word) && this.below(word, "obj").length > 0;
      if (isClausalVerb || isNominalized || this.hasOwnSubject(word) || this.copulaOf(word)) this.#predicates.add(word);
    }
  }

  /** The word's dependents with one of these relations, or all of them if none is given. */
  below(head: Word, ...relations: string[]): Word[] {
    const children = this.#children[head.id];
    return relations.length > 0 ? children.filter((word) => hasRelation(word, ...relations)) : children;
  }

  headOf(word: Word): Word | undefined {
    return headOf(this.words, word);
  }

  firstConjunct(word: Word): Word {
    return firstConjunct(this.words, word);
  }

  isPredicate(word: Word): boolean {
    return this.#predicates.has(word);
  }

  /** The predicate of the nearest clause that holds this word's phrase or clause. */
  predicateAbove(word: Word): Word | undefined {
    let above = this.headOf(word);
    while (above && !this.isPredicate(above)) above = this.headOf(above);
    return above;
  }

  hasOwnSubject(predicate: Word): boolean {
    return this.below(predicate, ...SUBJECTS).some((subject) => !hasRelation(subject, ...OUTER_SUBJECTS));
  }

  /** The first conjunct, if this is a later one that has no subject or auxiliary of its own and so shares them. */
  sharerOf(word: Word): Word | undefined {
    const isBare =
      hasRelation(word, "conj") && !this.hasOwnSubject(word) && this.below(word, "aux", "cop").length === 0;
    return isBare ? this.headOf(word) : undefined;
  }

  /** Each outer subject takes one copula, and the clause's own is the last of the rest. */
  copulaOf(word: Word): Word | null {
    const own = this.below(word, "cop")
      .slice(this.below(word, ...OUTER_SUBJECTS).length)
      .at(-1);
    const sharer = isVerb(word) ? undefined : this.sharerOf(word);
    return own ?? (sharer ? this.copulaOf(sharer) : null);
  }

  /** The word with its auxiliaries, markers, conjunction and endings. A noun's group has its prepositions. */
  readonly groupOf = remembered((head: Word): readonly Word[] => {
    const group = [head];
    for (const word of group) {
      const isPart = (child: Word): boolean =>
        hasRelation(child, ...VERB_GROUP) || (this.below(child, "fixed").length > 0 && hasRelation(child, "compound"));
      group.push(...this.below(word).filter((child) => isPart(child) && !this.isPredicate(child)));
    }
    return group;
  });

  /** The words of this kind that link a clause or a phrase to another. An adverb does so only at the clause's start. */
  linksOf(name: ListName, head: Word): Word[] {
    const opening = this.below(head).find((word) => !hasRelation(word, "punct", "cc"));
    const isAdverb = opening && hasRelation(opening, "advmod") && name !== "alternatives";
    return [...this.groupOf(head), ...(isAdverb ? [opening] : [])].filter((word) => this.cues.is(name, word));
  }

  isLinkedBy(name: ListName, head: Word): boolean {
    return this.linksOf(name, head).length > 0;
  }

  /** Whether the clause is a converb, or has a word such as "after". In Chinese treebanks it may be an `xcomp`. */
  tellsTime(predicate: Word): boolean {
    const leadsUp = hasRelation(predicate, "xcomp") && predicate.id < Number(predicate.head);
    const isConverb = predicate.feats.VerbForm === "Conv" && this.below(predicate, "mark", "case").length === 0;
    return (leadsUp || !hasRelation(predicate, ...COMPLEMENTS)) && (isConverb || this.isLinkedBy("times", predicate));
  }

  /** Where verbs have no forms, as in Chinese, a clause that is tacked on goes on about the subject before it. */
  continuesHead(predicate: Word): boolean {
    const hasForms = this.words.some(({ feats }) => feats.VerbForm);
    return hasRelation(predicate, "parataxis") && predicate.id > Number(predicate.head) && !hasForms;
  }

  /** The verbs that show a clause's tense and mood, in order. */
  verbsOf(predicate: Word): Word[] {
    return inOrder([predicate, ...this.below(predicate, "aux", "aux:pass", "cop")]).filter(isVerb);
  }

  #isJoined(word: Word): boolean {
    const isAlternative = !hasRelation(word, ...COMPLEMENTS) && this.isLinkedBy("alternatives", word);
    return this.isPredicate(word) && (hasRelation(word, "conj") || isAlternative);
  }

  /** The runs of alternatives among a word and the clauses joined to it. In "A, and B or C" the only run is B and C. */
  readonly #runsBelow = remembered((first: Word): Word[][] => {
    const runs: Word[][] = [];
    for (const member of inOrder([first, ...this.below(first).filter((word) => this.#isJoined(word))])) {
      const isAdded = this.below(member, "cc").length > 0 && !this.isLinkedBy("alternatives", member);
      if (isAdded || runs.length === 0) runs.push([]);
      runs[runs.length - 1].push(member);
    }
    return runs.filter((run) => run.some((member) => this.isLinkedBy("alternatives", member)));
  });

  /** The clauses that "or" joins this one to, and itself. The result is empty if it is no alternative. */
  alternativesTo(predicate: Word): readonly Word[] {
    const head = this.#isJoined(predicate) ? this.headOf(predicate) : undefined;
    const runs = [...(head ? this.#runsBelow(head) : []), ...this.#runsBelow(predicate)];
    return runs.find((run) => run.includes(predicate)) ?? [];
  }
}
