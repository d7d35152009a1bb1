// The kinds of words that bear on a clause, where UD's features do not show them. Each language has a list of each kind.

/**
 * An entry is one or more words with spaces between them, and matches their forms or their lemmas in any letter case.
 * `*` stands for any letters within a word, `^` for the start of the sentence or a place after punctuation, and `$` for
 * the sentence's end; such an entry matches forms alone. What follows `…` must come somewhere later in the sentence.
 * An entry that begins with `!` is an exception to its list.
 */
export interface ClauseWords {
  /** These deny a clause: "not", "nobody". The exception "!not only" overrules the features too. */
  negations: readonly string[];
  /** These make a clause only possible, needed or future, wherever they stand in it: "ought", "perhaps". */
  modals: readonly string[];
  /** These are modal only as an auxiliary or with an infinitive: "have" in "have to go". */
  modalVerbs: readonly string[];
  /** These make a clause an order, a request or a wish: "^please". */
  commands: readonly string[];
  /** These make it a question even without a question mark: Russian "ли". */
  questions: readonly string[];
  /** A main clause that opens with such a verb may be an order or a question. In English any verb is one: "*". */
  openingVerbs: readonly string[];
  /** These join clauses or arguments of which only one need hold: "or". */
  alternatives: readonly string[];
  /** A negation does not reach past these: "but". */
  contrasts: readonly string[];
  /** Neither a clause with one of these nor its governor is asserted: "if". */
  conditions: readonly string[];
  /** A clause with one of these is taken for granted: "because", "although". */
  reasons: readonly string[];
  /**
   * A clause with one of these is taken for granted if it is past, or if its governor is no mere plan: "after". A word
   * that is among the conditions too, such as "when", is a condition unless its clause is past.
   */
  times: readonly string[];
  /** These show that a clause is only spoken of, where the tree would make it a relative clause: Japanese "という". */
  mentions: readonly string[];
  /** With one of these verbs, an oblique is a recipient if it has one of these markers: "give" and "to". */
  givingVerbs: readonly string[];
  recipients: readonly string[];
  /** These make a clause passive, and mark the agent of a passive: Japanese "れる" and "によって". */
  passives: readonly string[];
  agents: readonly string[];
  /** These verbs do a preposition's work, and have no clause of their own: Korean "의해" (by). */
  markerVerbs: readonly string[];
  /** A subject with one of these holds for the main clause that follows its own: Japanese "は". */
  topics: readonly string[];
}

export type ListName = keyof ClauseWords;

/** The lists are added to those that the language has. */
export interface ClauseOptions extends Partial<ClauseWords> {
  /** A code such as `de`, in place of `sentence.language`. */
  language?: string;
}

/** A ready language has `|` between the entries of a list. Its `common` words show it where no language is stated. */
export type ReadyWords = Partial<Record<ListName, string>> & { common: string };
