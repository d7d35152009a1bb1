// Who does what to whom, read off the enhanced graph, which has the arguments that a basic tree leaves out.
import type { Sentence, Word } from "../document/sentence.ts";
import { type EnhancedEdge, enhancedEdges } from "./enhanced/edges.ts";
import { basicGraph, type Graph, graphOf } from "./graph.ts";
import { firstConjunct, hasRelation, headOf, isVerb, SUBJECTS } from "./relations.ts";
import { wordsOf } from "./walks.ts";

/** A head word, with the words that link it to the predicate: "out" and "of" in "out of the harbour". */
export interface Marked<W extends Word = Word> {
  word: W;
  markers: W[];
}

/** Each argument is given by its head word, and each conjunct of one is listed. */
export interface Clause<W extends Word = Word> {
  /** A verb, or what a copula links to its subject: "red" in "it is red". */
  predicate: W;
  copula: W | null;
  /** In a passive clause the subjects undergo the action and the agents do it. */
  isPassive: boolean;
  subjects: W[];
  /** The direct and indirect objects. Their `deprel` tells which, unless they stand for a relative pronoun. */
  objects: W[];
  agents: W[];
  /** The predicates of the clauses that complete this one: "left" in "she said he left". */
  complements: W[];
  /** The other nominals, such as places and times, each with its prepositions. */
  obliques: Marked<W>[];
  /** The predicates of its adverbial clauses, each with its markers: "rained" with "because". */
  adverbials: Marked<W>[];
  /** The predicate's own prepositions and subordinators: "in" in "it is in the harbour", "if" in "if Ann signs". */
  markers: W[];
  /** The parts of the verb that stand apart: "up" in "give up". */
  particles: W[];
  /** The words that deny it, such as "not", "never" and the "no" of "no ship came". */
  negations: W[];
  isNegated: boolean;
  /** All its auxiliaries but the copula, and those among them that are modal, such as "may" and "must". */
  auxiliaries: W[];
  modals: W[];
  /** UD's `Tense` and `Mood` of its finite verb. */
  tense: string | null;
  mood: string | null;
  /** The predicate that this clause is an argument or an adverbial of: "refused" for "sign" in "refused to sign". */
  governor: W | null;
  /** Whether the sentence states the clause, be it denied or not, and does not just mention, ask or order it. */
  isAsserted: boolean;
}

const OUTER_SUBJECTS = ["nsubj:outer", "csubj:outer"];
const GOVERNED = ["ccomp", "xcomp", "advcl", "csubj"];
const CLAUSAL = ["root", "acl", "parataxis", "conj", ...GOVERNED];
const QUESTION_MARK = /[?？؟¿]/;

/** Lemmas, for a treebank whose features do not show which words these are. */
export interface ClauseOptions {
  negations?: readonly string[];
  modals?: readonly string[];
}

const isListed = ({ lemma, form }: Word, list: readonly string[] = []): boolean => list.includes(lemma ?? form);

const isMarkedNegative = (word: Word): boolean =>
  word.feats.Polarity === "Neg" || /\bNeg\b/.test(word.feats.PronType ?? "") || hasRelation(word, "neg");

/** Some treebanks mark a modal. In others it shows as a finite auxiliary that has neither tense nor mood. */
const isMarkedModal = ({ feats }: Word): boolean =>
  feats.VerbType === "Mod" || (feats.VerbForm === "Fin" && !feats.Tense && !feats.Mood) || feats.Mood === "Pot";

/** UD makes the "when" of "when Ann left" an adverb, but it does a marker's work. */
const isLinkingAdverb = ({ upos, feats }: Word): boolean => upos === "ADV" && /Int|Rel/.test(feats.PronType ?? "");

const inOrder = (words: Word[]): Word[] => [...new Set(words)].sort((a, b) => a.id - b.id);

class ClauseReader {
  readonly #words: readonly Word[];
  readonly #tree: Graph;
  readonly #graph: Graph<EnhancedEdge>;
  readonly #found = new Map<Word, Clause | null>();
  readonly #options: ClauseOptions;

  constructor(sentence: Sentence, options: ClauseOptions) {
    this.#options = options;
    this.#words = wordsOf(sentence);
    this.#graph = graphOf(sentence, enhancedEdges(sentence, { keepsClausesWhole: true }));
    this.#tree = basicGraph(sentence);
  }

  /** The word's dependents in the basic tree. */
  readonly #below = (head: Word, ...relations: string[]): Word[] =>
    this.#tree.below[head.id].map(({ dep }) => this.#words[dep - 1]).filter((word) => hasRelation(word, ...relations));

  /** The "not" of "not only ... but also" denies nothing. */
  readonly #isNegative = (word: Word): boolean =>
    (isMarkedNegative(word) || isListed(word, this.#options.negations)) &&
    this.#words[word.id]?.deprel !== "cc:preconj";

  readonly #isModal = (word: Word): boolean => isMarkedModal(word) || isListed(word, this.#options.modals);

  #edgesFrom(head: Word, ...relations: string[]): EnhancedEdge[] {
    return this.#graph.below[head.id].filter((edge) => hasRelation(edge, ...relations));
  }

  #endsOf(edges: readonly EnhancedEdge[]): Word[] {
    return inOrder(edges.map(({ dep }) => this.#words[dep - 1]));
  }

  #ownMarkers(word: Word): Word[] {
    const markers = this.#below(word, "mark", "case");
    const isAdverbial = markers.length === 0 && word.deprel === "advcl";
    return isAdverbial ? this.#below(word, "advmod").filter(isLinkingAdverb).slice(0, 1) : markers;
  }

  /** A conjunct with no marker of its own has that of the first. */
  #markersOf(word: Word, mayShare = true): Word[] {
    const own = this.#ownMarkers(word);
    const markers = own.length > 0 || !mayShare ? own : this.#ownMarkers(firstConjunct(this.#words, word));
    return markers.flatMap((marker) => [marker, ...this.#below(marker, "fixed")]);
  }

  /** A noun that stands for a relative pronoun has the pronoun's preposition, or the one left behind in the clause. */
  #obliquesOf(predicate: Word): Marked[] {
    const words = this.#endsOf(this.#edgesFrom(predicate, "obl").filter((edge) => !hasRelation(edge, "obl:agent")));
    const heads = [predicate.id, ...(hasRelation(predicate, "conj") ? [predicate.head] : [])];
    const isOwn = (word: Word): boolean => heads.includes(firstConjunct(this.#words, word).head);
    const stranded = words.every(isOwn) ? [] : words.filter(({ upos }) => upos === "ADP");
    return words
      .filter((word) => !stranded.includes(word))
      .map((word) => {
        if (isOwn(word)) return { word, markers: this.#markersOf(word) };
        const pronouns = this.#endsOf(this.#edgesFrom(word, "ref"));
        return { word, markers: [...pronouns.flatMap((pronoun) => this.#markersOf(pronoun)), ...stranded] };
      });
  }

  /** The subjects that not even the enhanced graph gives. */
  #understoodSubjects(predicate: Word, above: Clause | null): Word[] {
    if (predicate.feats.Mood === "Imp" || this.#below(predicate, "expl").length > 0) return [];
    if (above && hasRelation(predicate, "conj", "xcomp")) return above.subjects;
    // "Ann left to buy figs" and "Ann left, smiling".
    if (above && hasRelation(predicate, "advcl")) return above.agents.length > 0 ? above.agents : above.subjects;
    // A participle describes its noun, but "a plan to leave" does not leave.
    const isParticiple = this.#below(predicate, "mark").length === 0 && predicate.feats.VerbForm !== "Inf";
    const noun = headOf(this.#words, predicate);
    return noun && hasRelation(predicate, "acl") && isParticiple ? [noun] : [];
  }

  /** Negation may stand on the verb, its helpers, an adverb ("not yet"), an argument ("nobody") or its determiner. */
  #negationsOf(predicate: Word, helpers: Word[], nominals: Word[]): Word[] {
    const verbs = [predicate, ...helpers];
    const modifiers = verbs.flatMap((verb) => this.#below(verb, "advmod", "neg", "det", "cc"));
    // An adverb that comes before the subject, as in "not surprisingly, Ann left", speaks of the whole clause.
    const [subject] = this.#below(predicate, ...SUBJECTS);
    const adverbs = this.#below(predicate, "advmod").filter(({ id }) => id > (subject?.id ?? 0));
    modifiers.push(...adverbs.flatMap((adverb) => this.#below(adverb, "advmod", "neg", "det")));
    const isPronoun = ({ upos }: Word): boolean => upos === "PRON";
    const ofNominals = nominals.flatMap((word) => [...[word].filter(isPronoun), ...this.#below(word, "det", "cc")]);
    return inOrder([...verbs.filter(isVerb), ...modifiers, ...ofNominals].filter(this.#isNegative));
  }

  /** The mark after "Ann signed, didn't she" hangs from the first clause, but it is the second that asks. */
  #endsInQuestion(predicate: Word): boolean {
    if (!hasRelation(predicate, "parataxis")) return false;
    const lastOf = (id: number): number => {
      const dep = this.#tree.below[id].at(-1)?.dep ?? 0;
      return dep > id ? lastOf(dep) : id;
    };
    return QUESTION_MARK.test(this.#words[lastOf(predicate.id)]?.form ?? "");
  }

  #isAsserted(predicate: Word, mood: string | null): boolean {
    if (["Imp", "Int", "Cnd"].includes(mood ?? "")) return false;
    const first = firstConjunct(this.#words, predicate);
    const asks = (word: Word): boolean => this.#below(word, "punct").some(({ form }) => QUESTION_MARK.test(form));
    if (hasRelation(first, ...GOVERNED) || asks(predicate) || asks(first) || this.#endsInQuestion(first)) return false;
    // "the figs that fell" says that they fell, but "the claim that they fell" and "a plan to leave" say no such thing.
    if (!hasRelation(first, "acl") || hasRelation(first, "acl:relcl")) return true;
    return this.#below(first, "mark").length === 0 && first.feats.VerbForm !== "Inf";
  }

  clauseOf(predicate: Word | undefined): Clause | null {
    if (!predicate) return null;
    if (!this.#found.has(predicate)) this.#found.set(predicate, this.#describe(predicate));
    return this.#found.get(predicate) ?? null;
  }

  #describe(predicate: Word): Clause | null {
    const below = (...relations: string[]): Word[] => this.#below(predicate, ...relations);
    const ends = (...relations: string[]): Word[] => this.#endsOf(this.#edgesFrom(predicate, ...relations));
    const above = this.clauseOf(headOf(this.#words, predicate));
    const outerCount = below(...OUTER_SUBJECTS).length;
    const hasOwnSubject = below(...SUBJECTS).length > outerCount;
    // A conjunct with no subject or auxiliary of its own shares those of the first.
    const shared = hasRelation(predicate, "conj") && !hasOwnSubject && below("aux", "cop").length === 0 ? above : null;
    const copula = below("cop").slice(outerCount).at(-1) ?? (isVerb(predicate) ? null : (shared?.copula ?? null));
    if (!copula && !hasOwnSubject && !(isVerb(predicate) && hasRelation(predicate, ...CLAUSAL))) return null;

    // In "did not sign and left", a finite conjunct needs no auxiliary, and so is out of reach of the negation.
    const helped = predicate.feats.VerbForm === "Fin" ? null : shared;
    const outerCopula = below("cop")[outerCount - 1];
    const isInner = ({ id }: Word): boolean => !outerCopula || id > outerCopula.id + 1;
    const auxiliaries = helped?.auxiliaries ?? below("aux", "aux:pass").filter(isInner);
    const helpers = inOrder(copula ? [copula, ...auxiliaries] : auxiliaries);
    const finite = [...helpers, predicate].find(({ feats }) => feats.VerbForm === "Fin" || feats.Mood);
    const mood = finite?.feats.Mood ?? null;

    const stated = this.#edgesFrom(predicate, ...SUBJECTS).filter((edge) => !hasRelation(edge, ...OUTER_SUBJECTS));
    const subjects = stated.length > 0 ? this.#endsOf(stated) : this.#understoodSubjects(predicate, above);
    const objects = ends("obj", "iobj");
    // A subject that comes from a governing clause brings no negation along: "nobody wants to go" denies the wanting.
    const ownNominals = [...subjects, ...objects].filter(
      (word) =>
        firstConjunct(this.#words, word).head ===
        (hasOwnSubject ? predicate : firstConjunct(this.#words, predicate)).id,
    );
    const inherited = helped && isVerb(predicate) ? helped.negations.filter(({ id }) => id < helped.predicate.id) : [];
    const negations = inOrder([...inherited, ...this.#negationsOf(predicate, helpers, ownNominals).filter(isInner)]);
    const first = firstConjunct(this.#words, predicate);
    return {
      predicate,
      copula,
      isPassive:
        predicate.feats.Voice === "Pass" ||
        this.#edgesFrom(predicate, "nsubj:pass", "csubj:pass", "aux:pass").length > 0,
      subjects: [...subjects],
      objects,
      agents: ends("obl:agent"),
      complements: ends("ccomp", "xcomp"),
      obliques: this.#obliquesOf(predicate),
      adverbials: ends("advcl").map((word) => ({ word, markers: this.#markersOf(word) })),
      markers: this.#markersOf(predicate, !hasOwnSubject || hasRelation(first, ...GOVERNED)),
      particles: below("compound:prt"),
      negations,
      isNegated: negations.length > 0,
      auxiliaries: [...auxiliaries],
      modals: auxiliaries.filter(this.#isModal),
      tense: finite?.feats.Tense ?? null,
      mood,
      governor: hasRelation(first, ...GOVERNED) ? (headOf(this.#words, first) ?? null) : null,
      isAsserted: outerCount === 0 && this.#isAsserted(predicate, mood),
    };
  }

  /** In "the trouble is that he left", a whole clause is the predicate of another. */
  outerClauses(predicate: Word): Clause[] {
    return this.#below(predicate, ...OUTER_SUBJECTS).map((subject, index) => {
      const copula = this.#below(predicate, "cop")[index] ?? null;
      const auxiliaries = this.#below(predicate, "aux").filter(({ id }) => copula && id < copula.id);
      const negations = this.#below(predicate, "advmod").filter(
        (word) => this.#isNegative(word) && copula && word.id <= copula.id + 1,
      );
      const { Tense: tense = null, Mood: mood = null } = (auxiliaries[0] ?? copula)?.feats ?? {};
      const first = firstConjunct(this.#words, predicate);
      return {
        predicate,
        copula,
        isPassive: false,
        subjects: [subject, ...this.#below(subject, "conj")],
        objects: [],
        agents: [],
        complements: [],
        obliques: [],
        adverbials: [],
        markers: [],
        particles: [],
        negations,
        isNegated: negations.length > 0,
        auxiliaries,
        modals: auxiliaries.filter(this.#isModal),
        tense,
        mood,
        governor: hasRelation(first, ...GOVERNED) ? (headOf(this.#words, first) ?? null) : null,
        isAsserted: this.#isAsserted(predicate, mood),
      };
    });
  }
}

/** The clauses of the sentence, in the order of their predicates. */
export function clauses<W extends Word>(sentence: Sentence<W>, options: ClauseOptions = {}): Clause<W>[] {
  const reader = new ClauseReader(sentence, options);
  return sentence.words.flatMap((word) =>
    [...reader.outerClauses(word), reader.clauseOf(word) ?? []].flat(),
  ) as Clause<W>[];
}
