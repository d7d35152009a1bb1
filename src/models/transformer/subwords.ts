import type { Tokenizer } from "@huggingface/tokenizers";
import { memoized } from "../../text/forms/memo.ts";
import { damagedTransformer } from "./architecture.ts";
import type { Pooling } from "./definition.ts";

/** A sentence as a transformer reads it. */
export interface Subwords {
  /** The first marker, the subwords of each word, and the last marker. */
  readonly ids: Int32Array;
  /** Where the root and then each word begins in `ids`. The root is the first marker. */
  readonly firsts: Int32Array;
}

export type SubwordSplitter = (forms: readonly string[]) => Subwords;

/** The subwords of recent words are remembered, up to this many, since a corpus has no end of rare words. */
const MAX_REMEMBERED_WORDS = 200_000;

/** The mean of a word's subwords takes this many from each of its ends, which say the most about it. */
const POOLED_AT_EACH_END = 8;

/** Byte-level BPE knows the start of a word by the space before it, which a word on its own lacks. */
function withPrefixSpace(_key: string, value: { type?: string } | null): unknown {
  return value?.type === "ByteLevel" ? { ...value, add_prefix_space: true } : value;
}

/** Splits each word on its own, by the rules in a tokenizer.json. `tableSize` is the number of subword vectors. */
export async function loadSplitter(
  json: Uint8Array,
  tableSize: number,
  name: string,
  pooling: Pooling = "first",
): Promise<SubwordSplitter> {
  const library = await import("@huggingface/tokenizers");
  let tokenizer: Tokenizer;
  let markers: number[];
  try {
    const rules = JSON.parse(new TextDecoder().decode(json));
    rules.pre_tokenizer = JSON.parse(JSON.stringify(rules.pre_tokenizer), withPrefixSpace);
    tokenizer = new library.Tokenizer(rules, {});
    markers = tokenizer.encode("").ids;
  } catch (cause) {
    throw damagedTransformer(name, `its tokenizer.json cannot be read (${(cause as Error).message})`, cause);
  }
  if (markers.length !== 2) throw damagedTransformer(name, "its tokenizer does not mark both ends of a sentence");
  if (!markers.every((id) => id < tableSize)) throw damagedTransformer(name, "its tokenizer is another model's");
  const unknown: number = tokenizer.token_to_id("[UNK]") ?? tokenizer.token_to_id("<unk>") ?? markers[1];

  const bareSpace: number | undefined = tokenizer.token_to_id("▁") ?? tokenizer.token_to_id("Ġ");

  /**
   * Punctuation and Chinese words are never seen after a space, so on their own they begin with a subword that is only
   * a space. That would dilute their mean, and cost a tenth of the time.
   */
  function worthPooling(ids: number[]): number[] {
    const kept = ids.filter((id) => id !== bareSpace);
    return kept.toSpliced(POOLED_AT_EACH_END, kept.length - 2 * POOLED_AT_EACH_END);
  }

  const split = memoized((form) => {
    const all: number[] = tokenizer.encode(form, { add_special_tokens: false }).ids;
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
