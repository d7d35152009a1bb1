// An update sums its words' gradients, and a sum over too many is a step that makes SGD diverge.
import { type Example, unknownCells } from "../network.ts";

/** Copies of the whole sentence that each know the heads of at most `size` words. */
export function inGroups(example: Example, size: number): Example[] {
  const groups = Math.ceil(example.forms.length / size);
  return Array.from({ length: groups }, (_, group) => ({
    ...example,
    heads: example.heads.map((head, word) => (word % groups === group ? head : null)),
  }));
}

/** Runs of at most `size` words, with their tags. A chain's loss is no sum over words, so the sentence itself is cut. */
export function inRuns({ forms, upos }: Example, size: number): Example[] {
  const runs = Math.ceil(forms.length / size);
  return Array.from({ length: runs }, (_, run) => {
    const [start, end] = [run, run + 1].map((edge) => Math.round((edge * forms.length) / runs));
    const unknown = unknownCells(end - start);
    const unread = { xpos: unknown, feats: unknown, heads: unknown, deprels: unknown };
    return { forms: forms.slice(start, end), upos: upos.slice(start, end), ...unread };
  });
}
