// Who does what to whom, read off the enhanced graph, which has the arguments that a basic tree leaves out.
import type { Word } from "../../document/sentence.ts";
import type { EnhancedEdge } from "../enhanced/edges.ts";
import type { Graph } from "../graph.ts";
import { hasRelation, SUBJECTS } from "../relations.ts";
import type { Marked, Roles } from "./clause.ts";
import { negationsOfPhrase } from "./polarity.ts";
import { type ClauseTree, inOrder, OUTER_SUBJECTS } from "./tree.ts";

/** UD makes the "when" of "when Ann left" an adverb, but it does a marker's work. */
const isLinkingAdverb = ({ upos, feats }: Word): boolean => upos === "ADV" && /Int|Rel/.test(feats.PronType ?? "");

const agree = (verb?: Word, other?: Word): boolean =>
  ["Person", "Number"].every(
    (name) => !verb?.feats[name] || !other?.feats[name] || verb.feats[name] === other.feats[name],
  );

export class RoleReader {
  readonly #tree: ClauseTree;
  readonly #graph: Graph<EnhancedEdge>;

  constructor(tree: ClauseTree, graph: Graph<EnhancedEdge>) {
    this.#tree = tree;
    this.#graph = graph;
  }

  /** The word's dependents in the enhanced graph. */
  dependentsOf(head: Word, ...relations: string[]): Word[] {
    const edges = this.#graph.below[head.id].filter((edge) => hasRelation(edge, ...relations));
    return inOrder(edges.map(({ dep }) => this.#tree.words[dep - 1]));
  }

  #ownMarkers(word: Word): Word[] {
    const markers = this.#tree.below(word, "mark", "case");
    const isAdverbial = markers.length === 0 && word.deprel === "advcl";
    return isAdverbial ? this.#tree.below(word, "advmod").filter(isLinkingAdverb).slice(0, 1) : markers;
  }

  /** A conjunct with no marker of its own has that of the first. */
  markersOf(word: Word, mayShare = true): Word[] {
    const own = this.#ownMarkers(word);
    const markers = own.length > 0 || !mayShare ? own : this.#ownMarkers(this.#tree.firstConjunct(word));
    return markers.flatMap((marker) => [marker, ...this.#tree.below(marker, "fixed")]);
  }

  /** A noun that stands for a relative pronoun has the pronoun's preposition, or the one left behind in the clause. */
  #obliquesOf(predicate: Word): Marked[] {
    const words = this.dependentsOf(predicate, "obl");
    const heads = [predicate.id, ...(hasRelation(predicate, "conj") ? [predicate.head] : [])];
    const isOwn = (word: Word): boolean => heads.includes(this.#tree.firstConjunct(word).head);
    const stranded = words.every(isOwn) ? [] : words.filter(({ upos }) => upos === "ADP");
    return words
      .filter((word) => !stranded.includes(word))
      .map((word) => {
        if (isOwn(word)) return { word, markers: this.markersOf(word) };
        const pronouns = this.dependentsOf(word, "ref");
        return { word, markers: [...pronouns.flatMap((pronoun) => this.markersOf(pronoun)), ...stranded] };
      });
  }

  /** The subjects that not even the enhanced graph gives. */
  #understoodSubjects(predicate: Word, above: Roles | null): Word[] {
    const tree = this.#tree;
    const head = tree.headOf(predicate);
    if (predicate.feats.Mood === "Imp" || tree.below(predicate, "expl").length > 0) return [];
    if (above && (hasRelation(predicate, "conj", "xcomp") || tree.continuesHead(predicate))) return above.subjects;
    // "Ann left to buy figs" and "Ann left, smiling". A verb that shows another person has another subject.
    if (
      above &&
      head &&
      (hasRelation(predicate, "advcl") || (hasRelation(predicate, "acl", "nmod") && head.upos === "VERB"))
    ) {
      if (!agree(tree.verbsOf(predicate)[0], tree.verbsOf(head)[0])) return [];
      return above.agents.length > 0 ? above.agents : above.subjects;
    }
    // A participle describes its noun, but "a plan to leave" does not leave.
    const isParticiple = tree.below(predicate, "mark").length === 0 && predicate.feats.VerbForm !== "Inf";
    if (head && hasRelation(predicate, "acl") && isParticiple && !tree.cues.is("times", head)) return [head];
    // Where verbs come last, a subject at the start may hang from any of the clauses that share it.
    const earlier = tree.words.slice(0, predicate.id - 1).filter((word) => hasRelation(word, "nsubj"));
    const shared = earlier.filter((word) => tree.below(predicate, "conj").some(({ id }) => id === word.head));
    const isMain = predicate.head === 0;
    return shared.length > 0 || !isMain
      ? shared
      : earlier.filter((word) => tree.isLinkedBy("topics", word)).slice(0, 1);
  }

  /** In "tea, not coffee" and "no tea, but coffee", what is denied takes no part, and the clause holds of the rest. */
  #withoutDenied(words: Word[]): Word[] {
    const tree = this.#tree;
    const isDenied = (word: Word): boolean => negationsOfPhrase(tree, word).length > 0;
    return words.filter((word) => {
      if (!isDenied(word) || tree.isLinkedBy("alternatives", word)) return true;
      const first = tree.firstConjunct(word);
      const isOpposed = (other: Word): boolean => tree.isLinkedBy("contrasts", other) && !isDenied(other);
      return isDenied(first) && !tree.below(first, "conj").some(isOpposed);
    });
  }

  #agentsOf(predicate: Word, obliques: readonly Word[]): Word[] {
    const tree = this.#tree;
    const markers = tree.below(predicate, "advcl").filter((word) => !tree.isPredicate(word));
    const nominals = [
      ...obliques,
      ...markers.flatMap((marker) => tree.below(marker, "obl")),
      ...tree.below(predicate, "nsubj"),
    ];
    const marked = nominals.filter((word) => tree.isLinkedBy("agents", tree.firstConjunct(word)));
    // Chinese treebanks keep the agent's label from an active clause, beside the passive subject.
    const hasPatient = tree.below(predicate, "nsubj:pass").length > 0;
    const unmoved = hasPatient ? tree.below(predicate).filter(({ deprel }) => deprel === "nsubj") : [];
    return inOrder([...marked, ...unmoved, ...tree.below(predicate, "obl:patient")]);
  }

  #recipientsOf(predicate: Word, objects: readonly Word[], obliques: readonly Word[]): Word[] {
    const tree = this.#tree;
    // Russian treebanks call an object in the instrumental or the genitive indirect too.
    const indirect = this.dependentsOf(predicate, "iobj").filter(({ feats }) => !/Ins|Gen/.test(feats.Case ?? ""));
    const gives = tree.cues.is("givingVerbs", predicate);
    const isRecipient = (word: Word): boolean => {
      const first = tree.firstConjunct(word);
      const isBare = tree.below(first, "case").length === 0;
      if (isBare && first.feats.Case === "Dat") return true;
      // A pronoun that may be either, such as Spanish "me", is a dative beside another object.
      const hasOtherObject = objects.some((other) => tree.firstConjunct(other) !== first);
      if (isBare && /\bDat\b/.test(first.feats.Case ?? "") && hasOtherObject) return true;
      return gives && tree.isLinkedBy("recipients", first) && (hasOtherObject || !objects.includes(word));
    };
    return inOrder([...indirect, ...[...objects, ...obliques].filter(isRecipient)]);
  }

  /** `above` is the clause whose predicate is this one's head. */
  rolesOf(predicate: Word, above: Roles | null): Roles {
    const tree = this.#tree;
    // A clause may hang from the noun that marks it, as from Chinese "时候" (when), and that noun takes no part in it.
    const isMarker = (word: Word): boolean => word.id === predicate.head && tree.cues.is("times", word);
    const dependents = (...relations: string[]): Word[] =>
      this.#withoutDenied(this.dependentsOf(predicate, ...relations)).filter((word) => !isMarker(word));
    const isPassive =
      predicate.feats.Voice === "Pass" ||
      this.dependentsOf(predicate, "nsubj:pass", "csubj:pass", "aux:pass").length > 0 ||
      [predicate, ...tree.below(predicate, "aux", "advcl")].some((word) => tree.cues.is("passives", word));
    const obliques = dependents("obl");
    const labelled = dependents("obl:agent");
    const agents = labelled.length === 0 && isPassive ? this.#agentsOf(predicate, obliques) : labelled;
    const stated = dependents(...SUBJECTS).filter((word) => !hasRelation(tree.firstConjunct(word), ...OUTER_SUBJECTS));
    // A clause that tells a time is not controlled by an object, whatever its label.
    const isStated =
      stated.length > 0 &&
      (tree.hasOwnSubject(predicate) || !hasRelation(predicate, "xcomp") || !tree.tellsTime(predicate));
    const subjects = isStated ? stated : this.#understoodSubjects(predicate, above);
    const objects = dependents("obj", "iobj", ...(isPassive ? [] : ["obl:patient"]));
    const recipients = this.#recipientsOf(predicate, objects, obliques).filter((word) => !agents.includes(word));
    // In "le dio el libro a Ana", the pronoun only repeats the recipient that has a marker.
    const isMarked = (word: Word): boolean => tree.isLinkedBy("recipients", tree.firstConjunct(word));
    const isEcho = (word: Word): boolean => word.upos === "PRON" && !isMarked(word) && recipients.some(isMarked);
    return {
      isPassive,
      subjects: subjects.filter((word) => !agents.includes(word)),
      objects,
      directObjects: objects.filter((word) => !recipients.includes(word)),
      recipients: recipients.filter((word) => !isEcho(word)),
      agents,
      obliques: this.#obliquesOf(predicate).filter(({ word }) => !agents.includes(word) && !objects.includes(word)),
    };
  }
}
