import { memoized } from "../../document/strings.ts";
import { damagedTransformer } from "./architecture.ts";
import { nameOf, type TransformerDefinition } from "./definition.ts";
import type { Vocabulary } from "./tokenizer.ts";

/** A sentence as a transformer reads it. */
export interface Subwords {
  /** The first marker, the subwords of each word, and the last marker. */
  readonly ids: Int32Array;
  /** Where the root and then each word begins in `ids`. The root is the first marker. */
  readonly firsts: Int32Array;
}

type SplitterDefinition = Pick<TransformerDefinition, "architecture" | "source" | "pooling">;

export type SubwordSplitter = (forms: readonly string[]) => Subwords;

/** The subwords of recent words are remembered, up to this many, since a corpus has no end of rare words. */
const MAX_REMEMBERED_WORDS = 200_000;

/** The mean of a word's subwords takes this many from each of its ends, which say the most about it. */
const POOLED_AT_EACH_END = 8;

/** Splits each word on its own, by the rules in a tokenizer.json. Most models need none, so its reader is loaded late. */
export async function loadSplitter(definition: SplitterDefinition, tokenizer: Uint8Array): Promise<SubwordSplitter> {
  const { readVocabulary } = await import("./tokenizer.ts");
  return createSplitter(definition, () => readVocabulary(tokenizer));
}

export function createSplitter(
  { architecture, source, pooling }: SplitterDefinition,
  read: () => Vocabulary,
): SubwordSplitter {
  const [tableSize, name] = [architecture.subwords, nameOf(source)];
  let vocabulary: Vocabulary;
  try {
    vocabulary = read();
  } catch (cause) {
    throw damagedTransformer(name, `its tokenizer.json cannot be read (${(cause as Error).message})`, cause);
  }
  const { markers } = vocabulary;
  if (markers.length !== 2) throw damagedTransformer(name, "its tokenizer does not mark both ends of a sentence");
  if (!markers.every((id) => id < tableSize)) throw damagedTransformer(name, "its tokenizer is another model's");
  const firstKnown = (...subwords: string[]): number | undefined => subwords.map(vocabulary.idOf).find((id) => id >= 0);
  const [unknown, bareSpace] = [firstKnown("[UNK]", "<unk>") ?? markers[1], firstKnown("▁", "Ġ")];

  /**
   * Punctuation and Chinese words are never seen after a space, so on their own they begin with a subword that is only
   * a space. That would dilute their mean, and cost a tenth of the time.
   */
  function worthPooling(ids: number[]): number[] {
    const kept = ids.filter((id) => id !== bareSpace);
    return kept.toSpliced(POOLED_AT_EACH_END, kept.length - 2 * POOLED_AT_EACH_END);
  }

  const split = memoized((form) => {
    const all = vocabulary.split(form);
    const found = pooling === "mean" ? worthPooling(all) : all;
    // Normalising can leave nothing of a word, and a token can have been added to the tokenizer but not to the table.
    return found.length === 0 ? [unknown] : found.map((id) => (id < tableSize ? id : unknown));
  }, MAX_REMEMBERED_WORDS);

  return (forms) => {
    const byWord = [[markers[0]], ...forms.map(split), [markers[1]]];
    const firsts = new Int32Array(forms.length + 1);
    for (let word = 1; word < firsts.length; word++) firsts[word] = firsts[word - 1] + byWord[word - 1].length;
    return { ids: Int32Array.from(byWord.flat()), firsts };
  };
}
