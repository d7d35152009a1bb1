// A form can have several lemmas even with one UPOS, as "'s" has "be" and "have". Its place in the tree tells them apart.
import { memoized } from "../../document/strings.ts";
import { hashOf, mix2, mix3 } from "../../text/forms/hashed.ts";
import type { TagColumn } from "../network.ts";
import { NO_TAG } from "./lexicon.ts";
import type { Option } from "./options.ts";

type Cells<Cell = string> = readonly (Cell | null)[];

/** A sentence's gold annotation, or its predicted one. */
export interface Tree extends Partial<Record<TagColumn, Cells>> {
  readonly heads: Cells<number>;
  readonly deprels: Cells;
}

/** Each lemma scores this much less than the next commoner one, until training shows otherwise. */
const RANK_PRIOR = 0.5;

const hashOfLower = memoized((text) => hashOf(text.toLowerCase()), 10_000, 300);
const hashAt = (cells: Cells | undefined, word: number): number => hashOfLower(cells?.[word] ?? NO_TAG);
const tagsAt = ({ upos, xpos, feats }: Tree, word: number): number =>
  mix3(hashAt(upos, word), hashAt(xpos, word), hashAt(feats, word));

/** `lemmas` come commonest first, and `word` counts from 0. */
export function optionsInContext(forms: Cells, tree: Tree, word: number, lemmas: readonly string[]): Option[] {
  const head = (tree.heads[word] ?? 0) - 1;
  const label = hashAt(tree.deprels, word);
  const context = [
    0,
    hashAt(tree.xpos, word),
    hashAt(tree.feats, word),
    label,
    mix2(label, tagsAt(tree, head)),
    mix2(label, hashAt(forms, head)),
    Number(word === 0),
    hashAt(forms, word - 1),
    hashAt(forms, word + 1),
    tagsAt(tree, word + 1),
  ];
  const form = hashAt(forms, word);
  return lemmas.map((lemma, rank) => {
    // What is learnt of a lemma also serves its other forms.
    const ofLemma = context.map((value) => mix2(hashOf(lemma), value));
    return { features: ofLemma.concat(ofLemma.map((value) => mix2(value, form))), prior: -RANK_PRIOR * rank };
  });
}
