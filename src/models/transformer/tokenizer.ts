// Reads a tokenizer.json.
import { Tokenizer } from "@huggingface/tokenizers";
import { createUnigram, type Unigram } from "./unigram.ts";

/** Byte-level BPE knows the start of a word by the space before it, which a word on its own lacks. */
function withPrefixSpace(_key: string, value: { type?: string } | null): unknown {
  return value?.type === "ByteLevel" ? { ...value, add_prefix_space: true } : value;
}

/** What a tokenizer.json says: the ids of its markers and of a subword, or −1, and how a word is split. */
export interface Vocabulary {
  markers: number[];
  idOf(subword: string): number;
  split(form: string): number[];
}

export function readVocabulary(json: Uint8Array): Vocabulary {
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
