// A family's teacher knows the tags of all its languages, and now and then gives a word one from the wrong language.
import type { Sentence, Word } from "../../src/entries/index.ts";

const tagsOf = ({ upos, xpos, feats }: Word): string[] => [
  `UPOS ${upos}`,
  `XPOS ${xpos}`,
  ...Object.entries(feats).map((feature) => feature.join("=")),
];

/** Blanks every tag and label that the gold trees never use, so that the student learns nothing from it. */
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
