// Neither the English treebanks nor the plain text have many headlines, so statements are cut down to some.
import type { Sentence, Word } from "../../src/entries/index.ts";
import { capitalized } from "../../src/text/forms/spelling.ts";

const MAX_WORDS = 12;
const PRESENT = { Mood: "Ind", Number: "Sing", Person: "3", Tense: "Pres", VerbForm: "Fin" };
const ASIDE = /^(?:advcl|ccomp|conj|cc|parataxis|acl|appos|punct|discourse|vocative)/;

const thirdPersonOf = (verb: string): string =>
  `${verb.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=[sxzo]|[cs]h)$/, "e")}s`;

/** The subject, the verb and what follows it, without articles, asides or "be". */
function gistOf(words: readonly Word[], root: Word, subject: Word): Word[] {
  function isKept(word: Word): boolean {
    if (word === root) return true;
    const { id, head, form, deprel } = word;
    const isAside = form !== "-" && ASIDE.test(deprel ?? "");
    const isBefore = head === root.id && id < subject.id;
    const isBe = deprel === "aux:pass" && /^(?:is|are|was|were)$/.test(form);
    return !isAside && !isBefore && !isBe && !/^(?:a|an|the)$/i.test(form) && isKept(words[(head as number) - 1]);
  }
  return words.filter(isKept);
}

/** Half have capitals. Silver trees have no lemmas, so a verb's is looked up in the gold ones. */
export function asHeadlines(gold: readonly Sentence[], silver: readonly Sentence[]): Sentence[] {
  const goldVerbs = gold.flatMap(({ words }) => words.filter(({ upos, lemma }) => upos === "VERB" && lemma));
  const lemmas = new Map(goldVerbs.map(({ form, lemma }) => [form, lemma]));
  return gold.concat(silver).flatMap((tree, place) => {
    const root = tree.words.find(({ head }) => head === 0);
    const subject = tree.words.find(({ head, deprel }) => head === root?.id && /^nsubj/.test(deprel ?? ""));
    if (root?.upos !== "VERB" || !subject || !/NOUN|PROPN/.test(subject.upos ?? "") || subject.id > root.id) return [];
    const [kept, lemma] = [gistOf(tree.words, root, subject), lemmas.get(root.form)];
    if (kept.length > MAX_WORDS || kept.at(-1) === root || lemma === "be" || lemma === "have") return [];
    const words = kept.map((word, at): Word => {
      const own = { ...word, id: at + 1, head: 1 + kept.findIndex(({ id }) => id === word.head), deps: null, misc: [] };
      if (word === root && lemma && word.xpos === "VBD" && subject.feats.Number === "Sing")
        Object.assign(own, { form: thirdPersonOf(lemma), xpos: "VBZ", feats: PRESENT });
      const isMajor = /^(?:NOUN|PROPN|VERB|ADJ|ADV)$/.test(word.upos ?? "");
      return at === 0 || (isMajor && place % 2 === 0) ? { ...own, form: capitalized(own.form) } : own;
    });
    return { ...tree, words, multiwordTokens: [], emptyNodes: [], comments: [] };
  });
}
