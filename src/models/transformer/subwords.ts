import { memoized } from "../../document/strings.ts";
import { damagedTransformer } from "./architecture.ts";
import type { Pooling } from "./definition.ts";
import { createUnigram, type Unigram } from "./unigram.ts";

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

/** What a tokenizer.json says: the ids of its markers and of a subword, or −1, and how a word is split. */
interface Vocabulary {
  markers: number[];
  idOf(subword: string): number;
  split(form: string): number[];
}

async function readVocabulary(json: Uint8Array): Promise<Vocabulary> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const rules = JSON.parse(new TextDecoder().decode(json));
  rules.pre_tokenizer = JSON.parse(JSON.stringify(rules.pre_tokenizer), withPrefixSpace);
  const unigram = Array.isArray(rules.model.vocab) ? createUnigram(rules.model) : null;
  // Beside our own unigram model the library only normalises words and finds the markers, so it needs no subwords.
  if (unigram) rules.model = { ...rules.model, vocab: rules.model.vocab.slice(0, rules.model.unk_id + 1) };
  const tokenizer = new Tokenizer(rules, {});
  const library: Vocabulary = {
    markers: tokenizer.encode("").ids,
    idOf: (subword) => tokenizer.token_to_id(subword) ?? -1,
    split: (form) => tokenizer.encode(form, { add_special_tokens: false }).ids,
  };
  if (!unigram) return library;
  const added = new Map<string, number>(
    rules.added_tokens.map(({ content, id }: Record<string, unknown>) => [content, id]),
  );
  function split(form: string): number[] {
    if (added.has(form)) return [added.get(form) as number];
    const normal: string = tokenizer.normalizer?.normalize(form) ?? form;
    const parts = tokenizer.pre_tokenizer?.pre_tokenize(normal, { section_index: 0 }) ?? [normal];
    return parts.flatMap((unigram as Unigram).split);
  }
  return { ...library, idOf: unigram.idOf, split };
}

/** Splits each word on its own, by the rules in a tokenizer.json. `tableSize` is the number of subword vectors. */
export async function loadSplitter(
  json: Uint8Array,
  tableSize: number,
  name: string,
  pooling: Pooling = "first",
): Promise<SubwordSplitter> {
  const vocabulary = await readVocabulary(json).catch((cause: Error) => {
    throw damagedTransformer(name, `its tokenizer.json cannot be read (${cause.message})`, cause);
  });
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
