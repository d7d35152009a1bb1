// What `clauses` says of each predicate.
import type { Word } from "../../document/sentence.ts";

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
  /** The direct and indirect objects. */
  objects: W[];
  /** The objects that are no recipients: "figs" in "Ann gave Bo figs". */
  directObjects: W[];
  /** Those for whom it is done, be they objects or obliques: "Bo" in "gave Bo figs" and in "gave figs to Bo". */
  recipients: W[];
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
  /** All its auxiliaries but the copula. */
  auxiliaries: W[];
  /** The words that make it only possible, needed or future: "may", "has" in "has to", "perhaps", Spanish "irá". */
  modals: W[];
  /** UD's `Tense` and `Mood` of its finite verb. */
  tense: string | null;
  mood: string | null;
  /** The predicate that this clause is an argument or an adverbial of: "refused" for "sign" in "refused to sign". */
  governor: W | null;
  /** Whether the sentence states the clause, be it denied or not, and does not just mention, ask or order it. */
  isAsserted: boolean;
  /** Whether there are lists of words for its language. Without them, a denial or an order may pass for a fact. */
  isLanguageKnown: boolean;
}

/** The part of a clause that says who takes part in it. */
export type Roles = Pick<
  Clause,
  "isPassive" | "subjects" | "objects" | "directObjects" | "recipients" | "agents" | "obliques"
>;

/** A clause before its place in the whole sentence is weighed. */
export type Description = Omit<Clause, "isAsserted" | "isLanguageKnown">;
