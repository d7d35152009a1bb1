// Neither the English treebanks nor the plain text have many headlines or terse commands, so sentences are cut down to
// some.
import type { Sentence, Word } from "../../src/entries/index.ts";
import { Random } from "../../src/nn/random.ts";
import { capitalized } from "../../src/text/forms/spelling.ts";

const MAX_WORDS = 12;
const COMMANDS_PER_VERB = 8;
const IMPERATIVE = { Mood: "Imp", VerbForm: "Fin" };
const PRESENT = { Mood: "Ind", Number: "Sing", Person: "3", Tense: "Pres", VerbForm: "Fin" };
const ASIDE = /^(?:advcl|ccomp|conj|cc|parataxis|acl|appos|punct|discourse|vocative)/;

const thirdPersonOf = (verb: string): string =>
  `${verb.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=[sxzo]|[cs]h)$/, "e")}s`;

/** The subject, the verb and what follows it, without articles, asides or "be". */
function gistOf(words: readonly Word[], root: Word, subject: Word): Word[] {
  function isKept(word: Word): boolean {
    if (word === root) return true;
    const { id, head, form, deprel } = word;
    if (head === 0) return false;
    const isAside = form !== "-" && ASIDE.test(deprel ?? "");
    const isBefore = head === root.id && id < subject.id;
    const isBe = deprel === "aux:pass" && /^(?:is|are|was|were)$/.test(form);
    return !isAside && !isBefore && !isBe && !/^(?:a|an|the)$/i.test(form) && isKept(words[(head as number) - 1]);
  }
  return words.filter(isKept);
}

function treeOf(tree: Sentence, kept: readonly Word[], change: (word: Word, at: number) => Partial<Word>): Sentence {
  const words = kept.map((word, at): Word => {
    const head = 1 + kept.findIndex(({ id }) => id === word.head);
    return { ...word, ...change(word, at), id: at + 1, head, deps: null, misc: [] };
  });
  return { ...tree, words, multiwordTokens: [], emptyNodes: [], comments: [] };
}

/** Half of the headlines have capitals. Silver trees have no lemmas, so a verb's is looked up in the gold ones. */
function asHeadlines(gold: readonly Sentence[], silver: readonly Sentence[]): Sentence[] {
  const goldVerbs = gold.flatMap(({ words }) => words.filter(({ upos, lemma }) => upos === "VERB" && lemma));
  const lemmas = new Map(goldVerbs.map(({ form, lemma }) => [form, lemma]));
  return gold.concat(silver).flatMap((tree, place) => {
    const root = tree.words.find(({ head }) => head === 0);
    const subject = tree.words.find(({ head, deprel }) => head === root?.id && /^nsubj/.test(deprel ?? ""));
    if (root?.upos !== "VERB" || !subject || !/NOUN|PROPN/.test(subject.upos ?? "") || subject.id > root.id) return [];
    const [kept, lemma] = [gistOf(tree.words, root, subject), lemmas.get(root.form)];
    if (kept.length > MAX_WORDS || kept.at(-1) === root || lemma === "be" || lemma === "have") return [];
    const isPast = lemma && root.xpos === "VBD" && subject.feats.Number === "Sing";
    return treeOf(tree, kept, (word, at) => {
      const own = word === root && isPast ? { form: thirdPersonOf(lemma), xpos: "VBZ", feats: PRESENT } : word;
      const isMajor = /^(?:NOUN|PROPN|VERB|ADJ|ADV)$/.test(word.upos ?? "");
      return at === 0 || (isMajor && place % 2 === 0) ? { ...own, form: capitalized(own.form) } : own;
    });
  });
}

/** Any bare verb with an object or a phrase after it becomes an imperative, whether or not its word is usually a noun. */
function asCommands(trees: readonly Sentence[]): Sentence[] {
  const [uses, random] = [new Map<string, number>(), new Random("commands")];
  return random.shuffled(trees).flatMap((tree) =>
    tree.words.flatMap((verb) => {
      const form = verb.form.toLowerCase();
      if (verb.upos !== "VERB" || verb.xpos !== "VB" || (uses.get(form) ?? 0) >= COMMANDS_PER_VERB) return [];
      const kept = gistOf(tree.words, verb, verb);
      const isComplete = kept.some(({ head, deprel }) => head === verb.id && /^(?:obj|obl)$/.test(deprel ?? ""));
      if (!isComplete || kept.length > MAX_WORDS || kept[0] !== verb) return [];
      uses.set(form, (uses.get(form) ?? 0) + 1);
      const own = { form: random.uniform() < 0.5 ? form : capitalized(form), deprel: "root", feats: IMPERATIVE };
      return treeOf(tree, kept, (word) => (word === verb ? own : {}));
    }),
  );
}

export const asTerse = (gold: readonly Sentence[], silver: readonly Sentence[]): Sentence[] => [
  ...asHeadlines(gold, silver),
  ...asCommands(gold.concat(silver)),
];
