// UD's universal rules, for people: which words of a sentence break one, and what to do about it.
import { treeFaults } from "../document/check-tree.ts";
import { quote } from "../document/messages.ts";
import { NO_SPACE_AFTER } from "../document/metadata.ts";
import type { Sentence, Word } from "../document/sentence.ts";
import { type Analysis, createChecker, RULES, relationOf } from "./ud-rules.ts";

export interface RuleBreach {
  rule: string;
  /** The word to mark. */
  word: number;
  /** Every word that takes part, with `word` first. */
  words: number[];
  message: string;
}

/** The rules on lemmas are left out, because each language has its own auxiliaries and copulas. */
const UNIVERSAL_RULES = RULES.filter(({ name }) => !name.startsWith("lemma-of-"));
const NEEDS_WHOLE_TREE = ["projective-punct", "obl-modifies-predicate", "goeswith-is-adjacent"];

const named = ({ id, form }: Word): string => `word ${id} ${quote(form)}`;

/** The message for each rule, by a pattern for its name. `other` is the second word that takes part, or else the head. */
const MESSAGES: [rule: RegExp, message: (word: Word, other: Word) => string][] = [
  [
    /^tag-of-/,
    (word) =>
      `${named(word)} is labelled ${word.deprel}, which UD does not allow for the tag ${word.feats.ExtPos ?? word.upos}. Change the label or the tag.`,
  ],
  [
    /^dependents-of-/,
    (word, head) =>
      `${named(word)} is the ${word.deprel} of ${named(head)}, but a word labelled ${head.deprel} takes no such dependent. Attach it higher up, or change a label.`,
  ],
  [
    /-follows-head$/,
    (word, head) =>
      `${named(word)} is labelled ${word.deprel}, but comes before its head, ${named(head)}. Make the first of the two the head.`,
  ],
  [
    /^one-/,
    (word, other) =>
      `${named(word)} and ${named(other)} are both ${word.deprel?.includes("subj") ? "subjects" : "objects"} of word ${word.head}, which may have only one. Change the head or the label of either.`,
  ],
  [
    /^projective-punct$/,
    (word, other) =>
      `the arc of ${named(word)} crosses that of ${named(other)}, and punctuation may cross no arc. Give it a nearer head.`,
  ],
  [
    /^obl-modifies-predicate$/,
    (word, head) =>
      `${named(word)} is labelled ${word.deprel}, but its head, ${named(head)}, is a nominal and not a predicate. Label it nmod, or attach it to the predicate.`,
  ],
  [
    /^label-of-PUNCT$/,
    (word) => `${named(word)} has the tag PUNCT but the label ${word.deprel}. Label it punct, or change the tag.`,
  ],
  [
    /^head-of-fixed$/,
    (word, head) => `${named(word)} is fixed to a proper noun, ${named(head)}. Label the parts of a name flat.`,
  ],
  [
    /^goeswith-is-adjacent$/,
    (word, head) =>
      `${named(word)} is labelled goeswith, but other words part it from its head, ${named(head)}. The pieces of a broken word stand together.`,
  ],
  [
    /^goeswith-is-bare$/,
    (word) => `${named(word)} is a later piece of a broken word. Give it the tag X, and no lemma or features.`,
  ],
  [
    /^goeswith-marks-typo$/,
    (word, head) => `${named(word)} is a later piece of a broken word, so give ${named(head)} the feature Typo=Yes.`,
  ],
];

function rootBreach(word: Word): RuleBreach[] {
  const { id, head, deprel } = word;
  if (head === null || deprel === null || (head === 0) === (relationOf(deprel) === "root")) return [];
  const message =
    head === 0
      ? `${named(word)} is the root, but is labelled ${deprel}. Label it root, or give it a head.`
      : `${named(word)} is labelled root, but has a head, word ${head}. Change the label, or make it the root.`;
  return [{ rule: "label-of-root", word: id, words: [id], message }];
}

/** `goeswith` joins the pieces of a word that a stray space has parted, so the space must be there. */
function spacingBreach(word: Word, before: Word | undefined): RuleBreach[] {
  if (relationOf(word.deprel ?? "") !== "goeswith" || !before?.misc.includes(NO_SPACE_AFTER)) return [];
  const message = `${named(word)} is labelled goeswith, but no space parts it from ${named(before)}. Make them one word.`;
  return [{ rule: "goeswith-follows-space", word: word.id, words: [word.id, before.id], message }];
}

/** A treebank that does not use the subtype `outer` may mark an outer subject in MISC. */
const labelOf = ({ deprel, misc }: Word): string =>
  deprel?.includes("subj") && misc.includes("Subject=Outer") ? `${relationOf(deprel)}:outer` : (deprel ?? "");

/**
 * The breaches in order of their words. Where cells are missing or the heads form no tree, it checks what it can.
 * A rule that asks for a feature applies only if `hasFeatures`, which by default the sentence alone decides.
 */
export function ruleBreaches(
  sentence: Sentence,
  hasFeatures = sentence.words.some(({ feats }) => Object.keys(feats).length > 0),
): RuleBreach[] {
  const { words } = sentence;
  const heads = words.map(({ id, head }) => (head === 0 || (head && head !== id && words[head - 1]) ? head : null));
  const isComplete =
    [...treeFaults(sentence, {})].every(({ code }) => code === "TREE_SEVERAL_ROOTS") &&
    words.every(({ deprel }) => deprel !== null);
  const rules = UNIVERSAL_RULES.filter(
    ({ name }) => (isComplete || !NEEDS_WHOLE_TREE.includes(name)) && (hasFeatures || name !== "goeswith-marks-typo"),
  );
  const analysis: Analysis = {
    heads: heads.map((head) => head ?? 0),
    deprels: words.map(labelOf),
    upos: words.map(({ upos }) => upos),
    feats: words.map(
      ({ feats }) =>
        Object.entries(feats)
          .map((pair) => pair.join("="))
          .join("|") || "_",
    ),
    lemma: words.map(({ lemma }) => lemma),
  };

  const breaches = words.flatMap((word) => [...rootBreach(word), ...spacingBreach(word, words[word.id - 2])]);
  for (const { rule, causes } of createChecker(rules, { auxiliaries: [], copulas: [] })(analysis)) {
    const ids = [...new Set(causes.map((cause) => cause.word))];
    const word = words[ids[0] - 1];
    const other = words[(ids[1] ?? word.head ?? 0) - 1];
    const isKnown = ({ word: id, cell }: (typeof causes)[number]): boolean =>
      id > 0 && (cell === "tags" || (words[id - 1].deprel !== null && (cell === "label" || heads[id - 1] !== null)));
    const message = MESSAGES.find(([pattern]) => pattern.test(rule))?.[1];
    const lacksHead = !other && causes[0].cell !== "label";
    if (message && !lacksHead && causes.every(isKnown))
      breaches.push({ rule, word: word.id, words: ids, message: message(word, other) });
  }
  return breaches
    .map((breach) => ({ ...breach, message: breach.message[0].toUpperCase() + breach.message.slice(1) }))
    .sort((a, b) => a.word - b.word);
}
