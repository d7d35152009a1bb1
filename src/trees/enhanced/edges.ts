// Enhanced Universal Dependencies from a basic tree (Schuster and Manning 2016), by UD's labels and features alone.
// Each step adds to the edges of those before it. Gapping gets no empty nodes, so `orphan` stays.
import { checkTree } from "../../document/check-tree.ts";
import type { Sentence, Word } from "../../document/sentence.ts";
import { basicGraph, type Edge } from "../graph.ts";
import { firstConjunct, hasRelation, headOf, isVerb, SUBJECTS } from "../relations.ts";
import { type Below, caseOf, markerOf } from "./labels.ts";

export interface EnhancedEdge extends Edge {
  /** The label without any marker or case. */
  deprel: string;
}

/** A conjunct does not take over these relations from the first conjunct. */
const UNSHARED = ["root", "conj", "parataxis", "punct", "cc", "fixed", "flat", "goeswith", "reparandum", "dep"];

/** A dependent of the first conjunct that stands after a later one belongs to that too. */
const SHARED_IF_LATER = ["obj", "iobj", "obl", "ccomp", "xcomp"];

interface EnhanceOptions {
  /** In "chair, which he is", leave "he" with the pronoun that heads its clause, where UD moves it to "chair". */
  keepsClausesWhole?: boolean;
}

class Enhancer {
  readonly #words: readonly Word[];
  /** The edges so far, indexed by the id of their head. */
  readonly edges: EnhancedEdge[][];
  /** The words, each head before its dependents. */
  readonly #downwards: Word[];
  readonly #below: Below;
  /** Whether labels carry morphological case. They do not where only pronouns have it, as in English. */
  readonly #marksCase: boolean;
  readonly #options: EnhanceOptions;

  constructor(sentence: Sentence, options: EnhanceOptions) {
    const { words } = sentence;
    const children = basicGraph(sentence).below.map((edges) => edges.map(({ dep }) => words[dep - 1]));
    this.#words = words;
    this.#below = (head, ...relations) => children[head.id].filter((child) => hasRelation(child, ...relations));
    this.#downwards = words.filter(({ head }) => !head);
    for (const word of this.#downwards) for (const child of children[word.id]) this.#downwards.push(child);
    this.#marksCase = words.some(({ upos, feats }) => feats.Case && (upos === "NOUN" || upos === "PROPN"));
    this.#options = options;
    this.edges = children.map(() => []);

    for (const word of this.#downwards) this.#attach(word);
    for (const word of this.#downwards) {
      if (hasRelation(word, "conj")) this.#shareArguments(word);
      if (hasRelation(firstConjunct(this.#words, word), "xcomp")) this.#control(word);
    }
    for (const word of this.#downwards) {
      if (hasRelation(firstConjunct(this.#words, word), "acl")) this.#resolveRelative(word);
    }
  }

  #add(head: number, dep: number, deprel: string, label = deprel): void {
    if (head === dep || this.edges[head].some((edge) => edge.dep === dep && edge.label === label)) return;
    this.edges[head].push({ head, dep, deprel, label });
  }

  #edgesFrom(head: Word, ...relations: string[]): EnhancedEdge[] {
    return this.edges[head.id].filter((edge) => hasRelation(edge, ...relations));
  }

  #subjectsOf(predicate: Word): EnhancedEdge[] {
    return this.#edgesFrom(predicate, ...SUBJECTS).filter(({ deprel }) => !deprel.endsWith(":outer"));
  }

  #isPassive(predicate: Word): boolean {
    return predicate.feats.Voice === "Pass" || this.#edgesFrom(predicate, "aux:pass").length > 0;
  }

  #markerOf(deprel: string, word: Word): string {
    return markerOf(deprel, word, headOf(this.#words, word), this.#below);
  }

  #labelOf(deprel: string, marker: string, word: Word): string {
    const wordCase = this.#marksCase ? caseOf(deprel, word) : "";
    return deprel + (marker && `:${marker}`) + (wordCase && `:${wordCase}`);
  }

  /** Adds the word's own edge. A conjunct also has the first's relation, with its own marker or else the first's. */
  #attach(word: Word): void {
    if (word.head === null) return;
    const first = firstConjunct(this.#words, word);
    const deprel = word.deprel ?? (word.head === 0 ? "root" : "dep");
    this.#add(word.head, word.id, deprel, this.#labelOf(deprel, this.#markerOf(deprel, word), word));
    if (first === word || !first.head || !first.deprel || hasRelation(first, ...UNSHARED)) return;
    const marker = this.#markerOf(first.deprel, word) || this.#markerOf(first.deprel, first);
    this.#add(first.head, word.id, first.deprel, this.#labelOf(first.deprel, marker, word));
  }

  /** In "Ann bought and ate figs", both arguments hang from the first verb and belong to the second too. */
  #shareArguments(conjunct: Word): void {
    const first = headOf(this.#words, conjunct);
    if (!first) return;
    const has = (...relations: string[]): boolean => this.#below(conjunct, ...relations).length > 0;
    for (const relation of SHARED_IF_LATER) {
      if ((relation !== "obl" && has(relation)) || conjunct.upos !== "VERB") continue;
      for (const { dep, deprel, label } of this.#edgesFrom(first, relation)) {
        if (dep > conjunct.id) this.#add(conjunct.id, dep, deprel, label);
      }
    }
    const isOrder = conjunct.feats.Mood === "Imp" && first.feats.Mood !== "Imp";
    if (has(...SUBJECTS, "expl", "orphan") || isOrder) return;
    const isPredicate = ["VERB", "AUX", "ADJ"].includes(conjunct.upos ?? "") || has("cop");
    if (!isPredicate && this.#below(first, "cop").length === 0) return;
    // In "was reading or watching", the second verb needs the auxiliaries, because it has the form of the first.
    const { VerbForm, Tense } = conjunct.feats;
    const isLikeFirst = VerbForm !== "Fin" && VerbForm === first.feats.VerbForm && Tense === first.feats.Tense;
    if (isLikeFirst && conjunct.upos === "VERB" && first.upos === "VERB" && !has("aux", "mark"))
      for (const { dep, deprel } of this.#edgesFrom(first, "aux")) this.#add(conjunct.id, dep, deprel);
    for (const { dep, deprel } of this.#subjectsOf(first)) {
      // A subject by control comes to the conjunct from the controlling verb.
      if (deprel.endsWith(":xsubj")) continue;
      const wasPassive = hasRelation({ deprel }, "nsubj:pass", "csubj:pass");
      const sharesVoice = wasPassive && !has("aux", "cop", "obj") && mayBePassive(conjunct);
      const isPassive = this.#isPassive(conjunct) || sharesVoice;
      this.#add(conjunct.id, dep, deprel.slice(0, "nsubj".length) + (isPassive ? ":pass" : ""));
    }
  }

  /** The subject of an `xcomp` is the object of its head if there is one, and otherwise its subject. */
  #control(complement: Word): void {
    const governor = headOf(this.#words, firstConjunct(this.#words, complement));
    if (!governor || this.#subjectsOf(complement).length > 0) return;
    const candidates = [
      this.#edgesFrom(governor, "iobj"),
      this.#edgesFrom(governor, "obj"),
      this.#subjectsOf(governor),
    ];
    const subtypes = this.#isPassive(complement) ? ":pass:xsubj" : ":xsubj";
    for (const controller of candidates.find(({ length }) => length > 0) ?? []) {
      this.#add(complement.id, controller.dep, (hasRelation(controller, "csubj") ? "csubj" : "nsubj") + subtypes);
    }
  }

  /** The noun takes the place of the relative pronoun in its clause, and the pronoun hangs from the noun by `ref`. */
  #resolveRelative(predicate: Word): void {
    const first = firstConjunct(this.#words, predicate);
    const noun = headOf(this.#words, first);
    if (!noun) return;
    // Some treebanks give relative clauses a plain `acl`, and then only a marked pronoun shows them.
    const isLabelled = hasRelation(first, "acl:relcl");
    const pronoun = this.#relativeIn(predicate, isLabelled);
    if (pronoun) this.#replacePronoun(pronoun, predicate, noun);
    else if (isLabelled) this.#fillGap(predicate, noun);
  }

  #replacePronoun(pronoun: Word, predicate: Word, noun: Word): void {
    if (pronoun !== predicate) {
      for (const edges of this.edges) {
        for (const edge of edges.filter(({ dep }) => dep === pronoun.id)) {
          edges.splice(edges.indexOf(edge), 1);
          // A noun is no adverb or determiner, so it stands for "where" as `obl`, and for "whose" as `nmod`.
          const deprel = edge.deprel.replace(/^advmod.*/, "obl").replace(/^det/, "nmod");
          this.#add(edge.head, noun.id, deprel, deprel === edge.deprel ? edge.label : deprel);
        }
      }
    } else if (!this.#options.keepsClausesWhole) {
      // In "chair, which he is", the pronoun heads the clause. It keeps its place, and the noun takes its subject.
      const subjects = this.#subjectsOf(pronoun);
      this.edges[pronoun.id] = this.edges[pronoun.id].filter((edge) => !subjects.includes(edge));
      for (const { dep, deprel } of subjects) this.#add(noun.id, dep, deprel);
    }
    this.#add(noun.id, pronoun.id, "ref");
  }

  /**
   * Where no feature marks a relative word, as on Dutch "waarin" and often on Italian "che", it is the one that opens an
   * `acl:relcl`.
   */
  #relativeIn(predicate: Word, isLabelled: boolean): Word | undefined {
    const clause = [predicate];
    for (const word of clause) {
      for (const { dep } of this.edges[word.id]) {
        const child = this.#words[dep - 1];
        const isOtherClause = hasRelation(child, "acl", "advcl:relcl", "parataxis", "punct");
        const isConjunct = word === predicate && hasRelation(child, "conj");
        if (child.head === word.id && !isOtherClause && !isConjunct && !clause.includes(child)) clause.push(child);
      }
    }
    clause.sort((a, b) => a.id - b.id);
    const marked = clause.find(({ feats }) => /\bRel\b/.test(feats.PronType ?? ""));
    if (marked || !isLabelled) return marked;
    const [opening] = clause;
    const { upos, feats } = opening;
    const isPronoun = upos === "PRON" && !hasRelation(opening, "expl") && !feats.PronType && !feats.Person;
    const isAdverb = upos === "ADV" && hasRelation(opening, "advmod") && !feats.Polarity;
    return (isPronoun || isAdverb) && opening.head === predicate.id ? opening : undefined;
  }

  /** "the book I read" has no pronoun to show the noun's place, so it is taken for the missing argument. */
  #fillGap(predicate: Word, noun: Word): void {
    if (this.#subjectsOf(predicate).length === 0)
      this.#add(predicate.id, noun.id, this.#isPassive(predicate) ? "nsubj:pass" : "nsubj");
    if (this.edges[predicate.id].some(({ dep }) => dep === noun.id)) return;
    let lowest = predicate;
    for (let next: Word | undefined = lowest; next; next = this.#below(lowest, "xcomp", "ccomp")[0]) lowest = next;
    const isStranded = this.#below(lowest, "obl").some(({ upos }) => upos === "ADP");
    // A noun that is itself an adverbial, as in "he came the day I called", is taken for one here too.
    const isAdverbial = hasRelation(noun, "obl:unmarked", "obl:tmod");
    const takesObject = isVerb(lowest) && this.#edgesFrom(lowest, "obj", "nsubj:pass", "aux:pass").length === 0;
    this.#add(lowest.id, noun.id, takesObject && !isStranded && !isAdverbial ? "obj" : "obl");
  }
}

const mayBePassive = (word: Word): boolean =>
  isVerb(word) && !["Fin", "Ger"].includes(word.feats.VerbForm) && word.feats.Tense !== "Pres";

/** The edges of the enhanced graph. A partial tree is enhanced as far as it goes. */
export function enhancedEdges(sentence: Sentence, options: EnhanceOptions = {}): EnhancedEdge[] {
  if (sentence.words.length > 0) checkTree(sentence, { partial: true, severalRoots: true });
  return new Enhancer(sentence, options).edges.flat();
}
