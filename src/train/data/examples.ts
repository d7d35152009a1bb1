// Sentences as training holds them: millions of words must fit in memory.
import type { Sentence } from "../../document/sentence.ts";
import { type Example, TAG_COLUMNS } from "../../models/network.ts";
import { exampleOf, KEEPABLE_COLUMNS } from "../../pipeline/examples.ts";

export type Interner = (text: string) => string;

/** Gives equal strings one copy, which keeps no chunk of its file alive. */
export function createInterner(): Interner {
  const copies = new Map<string, string>();
  return (text) => {
    const copy = copies.get(text) ?? structuredClone(text);
    copies.set(copy, copy);
    return copy;
  };
}

export function trainingExampleOf(sentence: Sentence, severalRoots: boolean, intern: Interner): Example {
  const example = exampleOf(sentence, KEEPABLE_COLUMNS, severalRoots);
  const shared = <Cell extends string | null>(cells: Cell[]): Cell[] =>
    cells.map((cell) => cell && (intern(cell) as Cell));
  for (const column of [...TAG_COLUMNS, "deprels"] as const) example[column] = shared(example[column]);
  const lemmas = sentence.words.map(({ lemma }) => lemma?.normalize("NFC") || null);
  return {
    ...example,
    forms: shared(example.forms),
    ...(lemmas.some((lemma) => lemma !== null) && { lemmas: shared(lemmas) }),
    // Only a partial tree can turn out to be at fault later.
    location: example.heads.includes(null) ? example.location : undefined,
  };
}

export const hasLabelledArc = ({ heads, deprels }: Example): boolean =>
  heads.some((head, word) => head !== null && deprels[word] !== null);

/** A sentence with bare words teaches only the segmenter. */
export const isAnnotated = (example: Example): boolean =>
  example.entities !== undefined ||
  ([...TAG_COLUMNS, "heads", "deprels"] as const).some((column) => example[column].some((cell) => cell !== null));

/** A column that is `_` throughout was not annotated, and must not teach a model that knows better to leave it blank. */
export function forgetBlankColumns(examples: Example[]): void {
  for (const column of TAG_COLUMNS) {
    if (examples.some((example) => example[column].some((tag) => tag !== null && tag !== "_"))) continue;
    for (const example of examples) example[column].fill(null);
  }
}
