// Treebanks are tidier than what people type, so training rewrites some sentences of each batch.
import type { Example } from "../../models/network.ts";
import type { SubwordSplitter } from "../../models/transformer/subwords.ts";
import { Random } from "../../nn/random.ts";
import { casingOf } from "../../text/forms/spelling.ts";
import type { TrainingSettings } from "../settings.ts";

/** Puts the sentence in all capitals or in none, if `draw` falls within the rate. */
function recased(example: Example, rate: number, draw: number, language: string | null): Example {
  if (draw >= rate) return example;
  const { upper, lower } = casingOf(example.language ?? language ?? undefined);
  // People write in lower case more often than in capitals.
  const change = draw < rate / 3 ? upper : lower;
  return { ...example, forms: example.forms.map(change) };
}

/** Drops the mark that ends a sentence. A network that has never seen one missing takes any last word for that mark. */
function unpunctuated(example: Example): Example {
  const { forms, heads, deprels } = example;
  if (deprels.at(-1) !== "punct" || heads.includes(forms.length) || heads.includes(null)) return example;
  const cut = Object.entries(example).map(([key, value]) => [key, Array.isArray(value) ? value.slice(0, -1) : value]);
  return Object.fromEntries(cut);
}

/** A sentence that a frozen transformer or a pruner has already read cannot change. */
export function augmented(
  batch: readonly Example[],
  { seed, recase, unpunctuate, language }: TrainingSettings,
  number: number,
  subwordsOf?: SubwordSplitter,
): Example[] {
  const [forCase, forMarks] = ["recase", "unpunctuate"].map((use) => new Random(seed, use, number));
  return batch.map((example) => {
    const cased = recased(example, recase, forCase.uniform(), language);
    const changed = forMarks.uniform() < unpunctuate ? unpunctuated(cased) : cased;
    if (changed === example || example.prepared) return example;
    return subwordsOf ? { ...changed, subwords: subwordsOf(changed.forms) } : changed;
  });
}
