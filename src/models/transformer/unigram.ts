// The unigram model of SentencePiece (Kudo 2018), by which XLM-R splits words. The library of tokenizers has it too, but
// takes seconds and 170 MB to build a trie of XLM-R's 250,000 subwords.
import { lookupIn } from "../../text/forms/vocabulary.ts";

/** The `model` of a tokenizer.json: each subword with its log probability. A subword's id is its place. */
export interface UnigramModel {
  vocab: [subword: string, score: number][];
  unk_id: number;
}

/** A character that is no subword scores this much less than the rarest subword. */
const UNKNOWN_PENALTY = 10;

export interface Unigram {
  /** A subword's id, or −1. */
  idOf(subword: string): number;
  /** The ids of the likeliest subwords that make up a text. A run of unknown characters is one unknown subword. */
  split(text: string): number[];
}

export function createUnigram({ vocab, unk_id: unknown }: UnigramModel): Unigram {
  const idOf = lookupIn(vocab.map(([subword]) => subword));
  const scores = Float64Array.from(vocab, ([, score]) => score);
  const longest = vocab.reduce((most, [subword]) => Math.max(most, subword.length), 2);
  scores[unknown] = scores.reduce((least, score) => Math.min(least, score)) - UNKNOWN_PENALTY;

  /** Viterbi's algorithm: best[end] = max over start of best[start] + score(text[start..end]). */
  function split(text: string): number[] {
    const best = new Float64Array(text.length + 1).fill(-Infinity, 1);
    const [starts, ids] = [new Int32Array(best.length), new Int32Array(best.length)];
    for (let start = 0, next = 0; start < text.length; start = next) {
      next += (text.codePointAt(start) as number) > 0xffff ? 2 : 1;
      for (let end = next; end <= Math.min(text.length, start + longest); end++) {
        const found = idOf(text.slice(start, end));
        const id = found < 0 && end === next ? unknown : found;
        if (id < 0 || best[start] + scores[id] <= best[end]) continue;
        [best[end], starts[end], ids[end]] = [best[start] + scores[id], start, id];
      }
    }
    const backwards: number[] = [];
    for (let end = text.length; end > 0; end = starts[end])
      if (ids[end] !== unknown || backwards.at(-1) !== unknown) backwards.push(ids[end]);
    return backwards.reverse();
  }
  return { idOf, split };
}
