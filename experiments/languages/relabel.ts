// Two treebanks are of releases that break UD's later rules. These bring their trees up to date.
import type { Sentence, Word } from "../../src/entries/index.ts";

/** Release 2.11 of Korean GSD made these corrections, without which most of its trees break UD's rules. */
export function withLaterKoreanLabels(tree: Sentence): Sentence {
  function labelOf({ deprel, upos }: Word): string | null {
    if (deprel === "det:poss") return "nmod:poss";
    if (deprel === "advmod" && upos === "VERB") return "advcl";
    return /^(?:advmod|mark)$/.test(deprel ?? "") && /NOUN|PROPN|PRON|NUM/.test(upos ?? "") ? "obl" : deprel;
  }
  return { ...tree, words: tree.words.map((word) => ({ ...word, deprel: labelOf(word) })) };
}

/** Mends the commonest ways in which Chinese GSD 2.6 breaks UD's later rules, so that the parser need not search. */
export function withLaterChineseRules(tree: Sentence): Sentence {
  const words = tree.words.map((word): Word => {
    const head = word.head ? tree.words[word.head - 1] : undefined;
    if (head?.deprel === "clf" && /^(?:nummod|det)$/.test(word.deprel ?? "")) return { ...word, head: head.head };
    return word.deprel === "aux:pass" && word.upos === "VERB" && word.form !== "把" ? { ...word, upos: "AUX" } : word;
  });
  return { ...tree, words };
}
