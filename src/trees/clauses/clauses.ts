// The clauses of a sentence. The rules rest on UD's labels and features, and each language's words are data.
import type { Sentence, Word } from "../../document/sentence.ts";
import { enhancedEdges } from "../enhanced/edges.ts";
import { graphOf } from "../graph.ts";
import { hasRelation, isVerb } from "../relations.ts";
import { wordsOf } from "../walks.ts";
import { AssertionReader, type Descriptions } from "./assertion.ts";
import type { Clause, Description, Roles } from "./clause.ts";
import { Cues } from "./cues.ts";
import type { ClauseOptions } from "./lists.ts";
import { isInfinitive, isListedModal, modalsOf, negationsOf } from "./polarity.ts";
import { RoleReader } from "./roles.ts";
import { ClauseTree, GOVERNED, inOrder, OUTER_SUBJECTS, remembered } from "./tree.ts";

const isFiniteVerb = ({ feats }: Word): boolean => feats.VerbForm === "Fin" || feats.Mood !== undefined;

class ClauseReader implements Descriptions {
  readonly #tree: ClauseTree;
  readonly #roles: RoleReader;

  constructor(tree: ClauseTree, roles: RoleReader) {
    this.#tree = tree;
    this.#roles = roles;
  }

  readonly of = remembered((predicate: Word): Description => this.#describe(predicate));

  #ofAny(word: Word | undefined): Description | null {
    return word && this.#tree.isPredicate(word) ? this.of(word) : null;
  }

  carrierOf(predicate: Word): Description | null {
    const tree = this.#tree;
    const head = tree.headOf(predicate);
    if (!head || !isInfinitive(tree, predicate)) return null;
    return isListedModal(tree, head, head) || tree.cues.is("negations", head) ? this.#ofAny(head) : null;
  }

  /** A subject that comes from a governing clause brings no negation along: "nobody wants to go" denies the wanting. */
  #ownNominals(predicate: Word, { subjects, objects, agents, obliques }: Roles): Word[] {
    const tree = this.#tree;
    const heads = [predicate.id, ...(tree.hasOwnSubject(predicate) ? [] : [tree.firstConjunct(predicate).id])];
    const nominals = [...subjects, ...objects, ...agents, ...obliques.map(({ word }) => word)];
    return nominals.filter((word) => heads.includes(tree.firstConjunct(word).head ?? 0));
  }

  /** The negations and modals of an earlier conjunct that reach this one. */
  #inherited(predicate: Word, earlier: Description | null, isHelped: boolean): Pick<Clause, "negations" | "modals"> {
    const tree = this.#tree;
    if (!earlier) return { negations: [], modals: [] };
    // "never called or wrote" denies both, but "did not sign and left" and "has not signed but paid" only the first.
    const isAlternative = tree.alternativesTo(predicate).includes(earlier.predicate);
    const isReached = isHelped && isVerb(predicate) && !tree.isLinkedBy("contrasts", predicate);
    const comesFirst = ({ id }: Word): boolean => id < earlier.predicate.id;
    return {
      negations: earlier.negations.filter((word) => isAlternative || (isReached && comesFirst(word))),
      modals: earlier.modals.filter((word) =>
        isVerb(word) ? isHelped && word !== earlier.predicate : comesFirst(word),
      ),
    };
  }

  #governorOf(predicate: Word): Word | null {
    const first = this.#tree.firstConjunct(predicate);
    return (hasRelation(first, ...GOVERNED) && this.#tree.headOf(first)) || null;
  }

  #describe(predicate: Word): Description {
    const tree = this.#tree;
    const roles = this.#roles.rolesOf(predicate, this.#ofAny(tree.headOf(predicate)));
    const earlier = this.#ofAny(tree.sharerOf(predicate));
    // A finite conjunct needs no auxiliary.
    const isHelped =
      earlier !== null && predicate.feats.VerbForm !== "Fin" && (!isVerb(predicate) || earlier.auxiliaries.length > 0);
    const outerCopula = tree.below(predicate, "cop")[tree.below(predicate, ...OUTER_SUBJECTS).length - 1];
    const isInner = ({ id }: Word): boolean => !outerCopula || id > outerCopula.id + 1 || id === predicate.id;
    const copula = tree.copulaOf(predicate);
    const auxiliaries = isHelped ? earlier.auxiliaries : tree.below(predicate, "aux", "aux:pass").filter(isInner);
    const finite = [...inOrder(copula ? [copula, ...auxiliaries] : auxiliaries), predicate].find(isFiniteVerb);

    const first = tree.firstConjunct(predicate);
    const carrier = this.carrierOf(first);
    const inherited = this.#inherited(predicate, earlier, isHelped);
    const denials = negationsOf(tree, predicate, this.#ownNominals(predicate, roles)).filter(isInner);
    const negations = inOrder([...(carrier?.negations ?? []), ...inherited.negations, ...denials]);
    return {
      predicate,
      copula,
      ...roles,
      complements: this.#roles.dependentsOf(predicate, "ccomp", "xcomp"),
      adverbials: this.#roles
        .dependentsOf(predicate, "advcl")
        .map((word) => ({ word, markers: this.#roles.markersOf(word) })),
      markers: this.#roles.markersOf(predicate, !tree.hasOwnSubject(predicate) || hasRelation(first, ...GOVERNED)),
      particles: tree.below(predicate, "compound:prt"),
      negations,
      isNegated: negations.length > 0,
      auxiliaries: [...auxiliaries],
      modals: inOrder([...(carrier?.modals ?? []), ...inherited.modals, ...modalsOf(tree, predicate).filter(isInner)]),
      tense: finite?.feats.Tense ?? carrier?.tense ?? null,
      mood: finite?.feats.Mood ?? carrier?.mood ?? null,
      governor: this.#governorOf(predicate),
    };
  }

  /** In "the trouble is that he left", a whole clause is the predicate of another. */
  outerClauses(predicate: Word): Description[] {
    const tree = this.#tree;
    return tree.below(predicate, ...OUTER_SUBJECTS).map((subject, index) => {
      const copula = tree.below(predicate, "cop")[index] ?? null;
      const isOuter = ({ id }: Word): boolean => copula !== null && id <= copula.id + 1 && id !== predicate.id;
      const auxiliaries = tree.below(predicate, "aux").filter(({ id }) => copula && id < copula.id);
      const negations = inOrder(negationsOf(tree, predicate, [subject]).filter(isOuter));
      const { Tense: tense = null, Mood: mood = null } = (auxiliaries[0] ?? copula)?.feats ?? {};
      return {
        predicate,
        copula,
        isPassive: false,
        subjects: [subject, ...tree.below(subject, "conj")],
        objects: [],
        directObjects: [],
        recipients: [],
        agents: [],
        obliques: [],
        complements: [],
        adverbials: [],
        markers: [],
        particles: [],
        negations,
        isNegated: negations.length > 0,
        auxiliaries,
        modals: inOrder(modalsOf(tree, predicate).filter(isOuter)),
        tense,
        mood,
        governor: this.#governorOf(predicate),
      };
    });
  }
}

/** The clauses of the sentence, in the order of their predicates. */
export function clauses<W extends Word>(sentence: Sentence<W>, options: ClauseOptions = {}): Clause<W>[] {
  const words = wordsOf(sentence);
  // Making the graph checks the tree, so that no walk below meets a cycle.
  const graph = graphOf(sentence, enhancedEdges(sentence, { keepsClausesWhole: true }));
  const cues = new Cues(sentence, options);
  const tree = new ClauseTree(sentence, cues);
  const reader = new ClauseReader(tree, new RoleReader(tree, graph));
  const assertions = new AssertionReader(tree, reader);
  const finish = (clause: Description, mayBeAsserted: boolean): Clause => ({
    ...clause,
    isAsserted: mayBeAsserted && assertions.isAsserted(clause),
    isLanguageKnown: cues.isLanguageKnown,
  });
  return words.flatMap((word) => {
    const outer = reader.outerClauses(word).map((clause) => finish(clause, true));
    return tree.isPredicate(word) ? [...outer, finish(reader.of(word), outer.length === 0)] : outer;
  }) as Clause<W>[];
}
