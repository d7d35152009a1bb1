// Changes to the trees that are learnt from.
import type { Sentence, Word } from "../../src/entries/index.ts";

const tagsOf = ({ upos, xpos, feats }: Word): string[] => [
  `UPOS ${upos}`,
  `XPOS ${xpos}`,
  ...Object.entries(feats).map((feature) => feature.join("=")),
];

/** A family's teacher now and then gives a tag or label of another language. The student learns nothing from a blank. */
export function blankForeignLabels(silver: readonly Sentence[], gold: readonly Sentence[]): void {
  const goldWords = gold.flatMap(({ words }) => words);
  const [tags, labels] = [new Set(goldWords.flatMap(tagsOf)), new Set(goldWords.map(({ deprel }) => deprel))];
  const hasXpos = goldWords.some(({ xpos }) => xpos !== null);
  for (const word of silver.flatMap(({ words }) => words)) {
    if (!hasXpos) word.xpos = null;
    if (!tagsOf(word).every((tag) => tags.has(tag))) Object.assign(word, { upos: null, xpos: null, feats: {} });
    if (!labels.has(word.deprel)) word.deprel = null;
  }
}

/** The trees that have guillemets, written again with the marks of a keyboard or a word processor. */
export function withStraightQuotes(trees: readonly Sentence[]): Sentence[] {
  const quoting = trees.filter(({ words }) => words.some(({ form }) => form === "«" || form === "»"));
  return quoting.map((tree, place) => {
    const marks: Record<string, string> = place % 3 === 0 ? { "«": "“", "»": "”" } : { "«": '"', "»": '"' };
    const words = tree.words.map((word) =>
      marks[word.form] ? { ...word, form: marks[word.form], lemma: marks[word.form] } : word,
    );
    return { ...tree, words, comments: [] };
  });
}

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
