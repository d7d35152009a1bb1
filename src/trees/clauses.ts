// Who does what to whom. A basic tree leaves shared and understood arguments out, and these rules put them back.
import { checkTree } from "../document/check-tree.ts";
import type { Sentence, Word } from "../document/sentence.ts";
import { dependents, hasRelation } from "./relations.ts";
import { subtreeOf, wordsOf } from "./walks.ts";

/** Each argument is given by its head word, and each conjunct of one is listed. */
export interface Clause {
  /** A verb, or what a copula links to its subject: "red" in "it is red". */
  predicate: Word;
  copula: Word | null;
  /** If so, the subjects undergo the action and the agents do it. */
  isPassive: boolean;
  subjects: Word[];
  /** Direct and indirect. Their `deprel` tells which, unless they stand for a relative pronoun. */
  objects: Word[];
  agents: Word[];
  /** The predicates of the clauses that complete this one: "left" in "she said he left". */
  complements: Word[];
}

const SUBJECTS = ["nsubj", "csubj"];
const OUTER_SUBJECTS = ["nsubj:outer", "csubj:outer"];
const CLAUSAL = ["root", "ccomp", "xcomp", "advcl", "acl", "csubj", "parataxis", "conj"];

const isVerb = ({ upos }: Word): boolean => upos === "VERB" || upos === "AUX";

const mayBePassive = (word: Word): boolean =>
  isVerb(word) && !["Fin", "Ger"].includes(word.feats.VerbForm) && word.feats.Tense !== "Pres";

/** In the order of their predicates. */
export function clauses(sentence: Sentence): Clause[] {
  if (wordsOf(sentence).length > 0) checkTree(sentence, { partial: true, severalRoots: true });
  const below = (head: Word, ...relations: string[]): Word[] => dependents(sentence, head, ...relations);
  const headOf = ({ head }: Word): Word | undefined => sentence.words[(head ?? 0) - 1];
  const withConjuncts = (word: Word): Word[] => [word, ...below(word, "conj").flatMap(withConjuncts)];
  const firstConjunct = (word: Word): Word => {
    const head = headOf(word);
    return head && hasRelation(word, "conj") ? firstConjunct(head) : word;
  };

  const marksPronouns = sentence.words.some(({ feats }) => feats.PronType);

  /** In a treebank without features, a pronoun that opens a relative clause is taken for a relative one. */
  function isRelative(word: Word): boolean {
    if (marksPronouns) return /\bRel\b/.test(word.feats.PronType ?? "");
    const head = headOf(word);
    if (word.upos !== "PRON" || !head || !hasRelation(head, "acl:relcl")) return false;
    return subtreeOf(sentence, head).find((other) => !hasRelation(other, "punct")) === word;
  }

  /** The noun that a relative clause describes, for any of the clause's conjuncts and complements. */
  function antecedentOf(predicate: Word): Word | undefined {
    const first = firstConjunct(predicate);
    const head = headOf(first);
    return head && hasRelation(first, "xcomp", "ccomp")
      ? antecedentOf(head)
      : hasRelation(first, "acl")
        ? head
        : undefined;
  }

  function argumentsOf(predicate: Word, given: Word[]): Word[] {
    const antecedent = antecedentOf(predicate);
    return given.flatMap((word) => (antecedent && isRelative(word) ? [antecedent] : withConjuncts(word)));
  }

  /** "the book I read" has no pronoun to show the noun's place, so it is taken for the missing object. */
  function gapObjects(predicate: Word): Word[] {
    let top = predicate;
    while (hasRelation(top, "xcomp", "ccomp")) top = headOf(top) ?? predicate;
    const antecedent = antecedentOf(top);
    const isStranded = below(predicate, "obl").some(({ upos }) => upos === "ADP");
    const hasGap =
      hasRelation(top, "acl:relcl") &&
      below(top, ...SUBJECTS).length > 0 &&
      below(predicate, "xcomp", "ccomp").length === 0 &&
      !subtreeOf(sentence, top).some(isRelative);
    return antecedent && hasGap && !isStranded && isVerb(predicate) ? [antecedent] : [];
  }

  function understoodSubjects(predicate: Word, governor: Clause | null): Word[] {
    if (governor && hasRelation(predicate, "conj")) return governor.subjects;
    if (governor && hasRelation(predicate, "xcomp")) {
      const indirect = governor.objects.filter((word) => hasRelation(word, "iobj"));
      return [indirect, governor.objects].find(({ length }) => length > 0) ?? governor.subjects;
    }
    // A participle describes its noun, but "a plan to leave" does not leave.
    const isParticiple = below(predicate, "mark").length === 0 && predicate.feats.VerbForm !== "Inf";
    const noun = hasRelation(predicate, "acl:relcl") || (hasRelation(predicate, "acl") && isParticiple);
    return noun ? [headOf(predicate) as Word] : [];
  }

  const found = new Map<Word, Clause | null>();
  function clauseOf(predicate: Word | undefined): Clause | null {
    if (!predicate) return null;
    if (!found.has(predicate)) found.set(predicate, describe(predicate));
    return found.get(predicate) ?? null;
  }

  function describe(predicate: Word): Clause | null {
    const governor = clauseOf(headOf(predicate));
    const ownSubjects = below(predicate, ...SUBJECTS).filter((word) => !hasRelation(word, ...OUTER_SUBJECTS));
    // A conjunct with no subject or auxiliary of its own shares those of the first.
    const isBare = ownSubjects.length === 0 && below(predicate, "aux", "cop").length === 0;
    const shared = hasRelation(predicate, "conj") && isBare ? governor : null;
    const copulas = below(predicate, "cop").slice(below(predicate, ...OUTER_SUBJECTS).length);
    const copula = copulas.at(-1) ?? (isVerb(predicate) ? null : (shared?.copula ?? null));
    if (!copula && ownSubjects.length === 0 && !(isVerb(predicate) && hasRelation(predicate, ...CLAUSAL))) return null;

    const ownObjects = below(predicate, "obj", "iobj");
    const isPassive =
      predicate.feats.Voice === "Pass" ||
      below(predicate, "nsubj:pass", "csubj:pass", "aux:pass").length > 0 ||
      Boolean(shared?.isPassive && ownObjects.length === 0 && mayBePassive(predicate));
    // In "bought and ate apples", what follows both verbs hangs from the first.
    const following = (...relations: string[]): Word[] =>
      shared ? below(shared.predicate, ...relations).filter(({ id }) => id > predicate.id) : [];
    const objects = argumentsOf(predicate, ownObjects.length > 0 ? ownObjects : following("obj", "iobj"));
    // In "the figs that Ann bought and ate", so does what comes before both.
    const antecedent = antecedentOf(predicate);
    if (antecedent && objects.length === 0 && shared?.objects.includes(antecedent)) objects.push(antecedent);
    const agents = below(predicate, "obl:agent");
    return {
      predicate,
      copula,
      isPassive,
      subjects: ownSubjects.length > 0 ? argumentsOf(predicate, ownSubjects) : understoodSubjects(predicate, governor),
      objects: isPassive || below(predicate, "obj").length > 0 ? objects : [...objects, ...gapObjects(predicate)],
      agents: argumentsOf(predicate, agents.length > 0 ? agents : following("obl:agent")),
      complements: below(predicate, "ccomp", "xcomp").flatMap(withConjuncts),
    };
  }

  /** In "the trouble is that he left", a whole clause is the predicate of another. */
  function outerClauses(predicate: Word): Clause[] {
    return below(predicate, ...OUTER_SUBJECTS).map((subject, index) => ({
      predicate,
      copula: below(predicate, "cop")[index] ?? null,
      isPassive: false,
      subjects: withConjuncts(subject),
      objects: [],
      agents: [],
      complements: [],
    }));
  }

  return sentence.words.flatMap((word) => [...outerClauses(word), ...[clauseOf(word) ?? []].flat()]);
}
