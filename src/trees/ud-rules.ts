// The rules of Universal Dependencies that hold in every language, as its validator checks them at levels 3 and 5.

/** A sentence as columns, with an entry for each word. A rule passes over tags and lemmas that are missing. */
export interface Analysis {
  heads: readonly number[];
  deprels: readonly string[];
  upos?: readonly (string | null)[];
  feats?: readonly (string | null)[];
  lemma?: readonly (string | null)[];
}

/** What takes part in a breach: a word's head, its label, the two together, or its tags. Words count from 1. */
export interface Cause {
  word: number;
  cell: "head" | "label" | "arc" | "tags";
}

/** A place where a sentence breaks a rule. A change to any of its causes may mend it. */
export interface Breach {
  rule: string;
  causes: Cause[];
}

/** The lemmas that a language allows its auxiliaries and copulas. */
export type ClosedLists = Record<"auxiliaries" | "copulas", readonly string[]>;

/** What follows from a label: its relation, and the rules that apply to its word and to that word's dependents. */
interface Role {
  /** The label without its subtype. */
  relation: string;
  ofWord: readonly Rule[];
  ofDependents: readonly Rule[];
}

interface Node extends Role {
  id: number;
  head: number;
  deprel: string;
  upos: string | null;
  feats: string;
  lemma: string | null;
}

export interface Rule {
  name: string;
  /** The relation or UPOS of the words that the rule applies to. After `>`, it applies to their dependents. */
  about: string;
  /** `tree` has the root at 0. Returns the causes if the word breaks the rule. */
  check(word: Node, tree: readonly Node[], lists: ClosedLists): Cause[] | false;
}

const [head, label, arc, tags] = (["head", "label", "arc", "tags"] as const).map(
  (cell) =>
    ({ id }: Node): Cause => ({ word: id, cell }),
);

const listOf = (items: string): string[] => items.split(" ");
const isOneOf = (items: string): ((item: string | null) => boolean) => {
  const all = new Set<string | null>(listOf(items));
  return (item) => all.has(item);
};
const isNoneOf = (items: string): ((item: string | null) => boolean) => {
  const isListed = isOneOf(items);
  return (item) => !isListed(item);
};

/** The head of a fixed expression acts as the tag in its ExtPos. */
const actsAs = ({ upos, feats }: Node): string | null =>
  feats.includes("ExtPos=") ? (/ExtPos=(\w+)/.exec(feats)?.[1] ?? upos) : upos;

/** The part of a word's tags that the rules depend on. Two sets of tags with the same result break the same rules. */
export const whatRulesSee = (upos = "", feats = "_"): string =>
  `${upos} ${feats.match(/ExtPos=\w+|Polarity=Neg|Poss=Yes|Typo=Yes/g) ?? ""} ${feats === "_"}`;

export const TAGS_OF_RELATION: Record<string, (upos: string | null) => boolean> = {
  det: isOneOf("DET PRON"),
  nummod: isOneOf("NUM NOUN SYM"),
  advmod: isOneOf("ADV ADJ CCONJ DET PART SYM"),
  expl: isOneOf("PRON DET PART"),
  aux: isOneOf("AUX"),
  cop: isOneOf("AUX PRON DET SYM"),
  case: isNoneOf("PROPN ADJ PRON DET NUM AUX"),
  mark: isNoneOf("NOUN PROPN ADJ PRON DET NUM AUX INTJ"),
  cc: isNoneOf("NOUN PROPN ADJ PRON DET NUM VERB AUX INTJ"),
  punct: isOneOf("PUNCT"),
  fixed: isNoneOf("PROPN"),
};

const UNDER_ANY = "goeswith reparandum conj punct";
const DEPENDENTS_OF_RELATION = {
  case: `${UNDER_ANY} fixed cc advmod obl`,
  mark: `${UNDER_ANY} fixed cc advmod obl`,
  clf: `${UNDER_ANY} fixed cc advmod obl`,
  aux: `${UNDER_ANY} fixed cc`,
  cop: `${UNDER_ANY} fixed cc`,
  det: `${UNDER_ANY} fixed cc advmod obl det case clf flat compound discourse parataxis`,
  cc: `${UNDER_ANY} fixed`,
  fixed: UNDER_ANY,
  goeswith: "",
  punct: "punct",
};

const isNominal = isOneOf("NOUN PROPN PRON");
const isArgument = isOneOf("nsubj obj iobj obl vocative dislocated expl nmod");
const marksClause = isOneOf("cop nsubj csubj");
const modifiesPossessive = isOneOf("appos acl nmod");
const isInnerSubject = ({ relation, deprel }: Node): boolean => relation.endsWith("subj") && !deprel.endsWith(":outer");

function tagRule([relation, allows]: [string, (upos: string | null) => boolean]): Rule {
  return {
    name: `tag-of-${relation}`,
    about: relation,
    check(word, tree) {
      if (word.upos === null || allows(actsAs(word))) return false;
      // The first piece of an adverb that was typed apart, as in "any where", may have any tag.
      const isBroken = relation === "advmod" && tree.some((own) => own.head === word.id && own.relation === "goeswith");
      return !isBroken && [label(word), tags(word)];
    },
  };
}

/** A function word has few kinds of dependent. Every such word except punctuation may also be negated. */
function leafRule([relation, dependents]: [string, string]): Rule {
  const allows = isOneOf(dependents);
  return {
    name: `dependents-of-${relation}`,
    about: `>${relation}`,
    check(word, tree) {
      if (allows(word.relation)) return false;
      const parent = tree[word.head];
      const negates = word.relation === "advmod" && word.feats.includes("Polarity=Neg");
      if (negates && relation !== "punct" && (word.upos === "PART" || word.upos === "ADV")) return false;
      if (relation === "det" && parent.feats.includes("Poss=Yes") && modifiesPossessive(word.relation)) return false;
      return [arc(word), label(parent)];
    },
  };
}

const leftToRightRule = (relation: string): Rule => ({
  name: `${relation}-follows-head`,
  about: relation,
  check: (word) => word.id < word.head && [arc(word)],
});

function singleRule(relation: string, counts: (word: Node) => boolean): Rule {
  return {
    name: `one-${relation}`,
    about: relation,
    check(word, tree) {
      const other = counts(word) && tree.find((node) => node.head === word.head && counts(node));
      return !!other && other !== word && [arc(word), arc(other)];
    },
  };
}

function descendsFrom(word: Node, ancestor: number, tree: readonly Node[]): boolean {
  let at = word.id;
  while (at !== ancestor && at > 0) at = tree[at].head;
  return at === ancestor;
}

/** Punctuation's own arc is projective, and it makes no other arc cross. */
function crossingPunctuation(mark: Node, tree: readonly Node[]): Cause[] | false {
  const low = Math.min(mark.id, mark.head);
  const high = Math.max(mark.id, mark.head);
  for (let id = 1; id < tree.length && high - low > 1; id++) {
    const other = tree[id];
    const isInside = id > low && id < high;
    const inner = isInside ? id : other.head;
    const outer = isInside ? other.head : id;
    if (inner <= low || inner >= high || (outer >= low && outer <= high)) continue;
    const passesOverMark = outer > high === (mark.id === high);
    if (
      (isInside && !descendsFrom(other, mark.head, tree)) ||
      (passesOverMark && !descendsFrom(mark, other.head, tree))
    )
      return [head(mark), head(other)];
  }
  return false;
}

function obliqueOfNoun(word: Node, tree: readonly Node[]): Cause[] | false {
  const parent = tree[word.head];
  if (!isNominal(parent.upos) || !isArgument(parent.relation)) return false;
  const isClause = tree.some((node) => node.head === parent.id && marksClause(node.relation));
  return !isClause && [arc(word), label(parent), tags(parent)];
}

const isUnlisted = ({ lemma }: Node, list: readonly string[]): boolean => lemma !== null && !list.includes(lemma);

export const RULES: readonly Rule[] = [
  ...Object.entries(TAGS_OF_RELATION).map(tagRule),
  ...Object.entries(DEPENDENTS_OF_RELATION).map(leafRule),
  ...listOf("conj fixed flat goeswith appos").map(leftToRightRule),
  singleRule("nsubj", isInnerSubject),
  singleRule("csubj", isInnerSubject),
  singleRule("obj", ({ relation }) => relation === "obj"),
  { name: "projective-punct", about: "punct", check: crossingPunctuation },
  { name: "obl-modifies-predicate", about: "obl", check: obliqueOfNoun },
  {
    name: "label-of-PUNCT",
    about: "PUNCT",
    check: (word) =>
      word.head > 0 && word.relation !== "punct" && actsAs(word) === "PUNCT" && [label(word), tags(word)],
  },
  {
    name: "head-of-fixed",
    about: "fixed",
    check: (word, tree) => actsAs(tree[word.head]) === "PROPN" && [arc(word), tags(tree[word.head])],
  },
  {
    name: "goeswith-is-adjacent",
    about: "goeswith",
    check(word, tree) {
      const before = tree[word.id - 1];
      return before.id !== word.head && !(before.head === word.head && before.relation === "goeswith") && [arc(word)];
    },
  },
  {
    name: "goeswith-is-bare",
    about: "goeswith",
    check: (word) =>
      word.upos !== null &&
      (word.upos !== "X" || word.feats !== "_" || word.lemma !== null) && [label(word), tags(word)],
  },
  {
    name: "goeswith-marks-typo",
    about: "goeswith",
    check: (word, tree) => !tree[word.head].feats.includes("Typo=Yes") && [arc(word), tags(tree[word.head])],
  },
  {
    name: "lemma-of-AUX",
    about: "AUX",
    check: (word, _tree, { auxiliaries }) => isUnlisted(word, auxiliaries) && [tags(word)],
  },
  {
    name: "lemma-of-cop",
    about: "cop",
    check: (word, _tree, { copulas }) => isUnlisted(word, copulas) && [label(word), tags(word)],
  },
];

export const relationOf = (deprel: string): string =>
  deprel.includes(":") ? deprel.slice(0, deprel.indexOf(":")) : deprel;

const NO_RULES: readonly Rule[] = [];
/** A user's file may have any number of labels, so the checker remembers only this many. */
const MAX_ROLES = 1000;

/** Finds the breaches of some rules. `onCheck` hears of each time that a rule applies. */
export function createChecker(
  rules: readonly Rule[],
  lists: ClosedLists,
  onCheck?: (rule: string) => void,
): (analysis: Analysis) => Breach[] {
  const rulesAbout = new Map<string | null, readonly Rule[]>();
  for (const rule of rules) rulesAbout.set(rule.about, [...(rulesAbout.get(rule.about) ?? []), rule]);
  const roles = new Map<string, Role>();

  function newRole(deprel: string): Role {
    const relation = relationOf(deprel);
    const [ofWord, ofDependents] = [relation, `>${relation}`].map((about) => rulesAbout.get(about) ?? NO_RULES);
    const role = { relation, ofWord, ofDependents };
    if (roles.size < MAX_ROLES) roles.set(deprel, role);
    return role;
  }

  function nodeOf(id: number, head: number, deprel: string, upos: string | null, feats: string, lemma: string): Node {
    const { relation, ofWord, ofDependents } = roles.get(deprel) ?? newRole(deprel);
    return { id, head, deprel, relation, ofWord, ofDependents, upos, feats, lemma: lemma === "_" ? null : lemma };
  }

  function apply(own: readonly Rule[], word: Node, tree: readonly Node[], breaches: Breach[]): void {
    for (let at = 0; at < own.length; at++) {
      const causes = own[at].check(word, tree, lists);
      onCheck?.(own[at].name);
      if (causes) breaches.push({ rule: own[at].name, causes });
    }
  }

  const root = nodeOf(0, -1, "", null, "_", "_");
  return ({ heads, deprels, upos, feats, lemma }) => {
    const tree = [root];
    for (let at = 0; at < heads.length; at++)
      tree.push(nodeOf(at + 1, heads[at], deprels[at], upos?.[at] ?? null, feats?.[at] ?? "_", lemma?.[at] ?? "_"));
    const breaches: Breach[] = [];
    for (let id = 1; id < tree.length; id++) {
      const word = tree[id];
      apply(word.ofWord, word, tree, breaches);
      apply(rulesAbout.get(word.upos) ?? NO_RULES, word, tree, breaches);
      apply(tree[word.head].ofDependents, word, tree, breaches);
    }
    return breaches;
  };
}
