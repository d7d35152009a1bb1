// Walks over a sentence's tree. Each takes a word or its id, and gives words in the sentence's order unless it says so.
import { checkTree } from "../document/check-tree.ts";
import { UsageError } from "../document/errors.ts";
import type { Sentence, Word } from "../document/sentence.ts";

/** The words of a sentence that a caller gave. Only the array is checked, as `checkSentence` costs more than a walk. */
export function wordsOf<W extends Word>(sentence: Sentence<W>): W[] {
  if (Array.isArray(sentence?.words)) return sentence.words;
  throw new UsageError("NOT_A_SENTENCE", "Give one sentence, such as parser.parse(text).sentences[0].");
}

function wordOf<W extends Word>(sentence: Sentence<W>, word: Word | number): W {
  const words = wordsOf(sentence);
  const id = typeof word === "number" ? word : word?.id;
  if (words[id - 1]) return words[id - 1];
  throw new UsageError(
    "NO_SUCH_WORD",
    `The sentence has no word ${id}. Give a sentence, then one of its words or an id from 1.`,
  );
}

/** The words that depend on this one. For the id 0, that is the root. */
export function childrenOf<W extends Word>(sentence: Sentence<W>, word: Word | number): W[] {
  const id = word === 0 ? 0 : wordOf(sentence, word).id;
  return wordsOf(sentence).filter(({ head }) => head === id);
}

/** The word's head, that word's head and so on up to the root. */
export function ancestorsOf<W extends Word>(sentence: Sentence<W>, word: Word | number): W[] {
  const ancestors: W[] = [];
  for (let { head } = wordOf(sentence, word); head; head = sentence.words[head - 1].head) {
    // The walk has met a cycle or a head out of range, and `checkTree` throws the error that names it.
    if (ancestors.length >= sentence.words.length || !sentence.words[head - 1]) {
      checkTree(sentence, { partial: true, severalRoots: true });
    }
    ancestors.push(sentence.words[head - 1]);
  }
  return ancestors;
}

/** The word and all that depends on it, directly or not. */
export function subtreeOf<W extends Word>(sentence: Sentence<W>, word: Word | number): W[] {
  const found = new Set([wordOf(sentence, word)]);
  for (const head of found) for (const child of childrenOf(sentence, head)) found.add(child);
  return sentence.words.filter((other) => found.has(other));
}

/** Up from one word to the lowest ancestor of both, then down to the other. Gives null if nothing joins them. */
export function pathBetween<W extends Word>(sentence: Sentence<W>, from: Word | number, to: Word | number): W[] | null {
  const [up, down] = [from, to].map((word) => [wordOf(sentence, word), ...ancestorsOf(sentence, word)]);
  const top = up.findIndex((word) => down.includes(word));
  return top < 0 ? null : [...up.slice(0, top + 1), ...down.slice(0, down.indexOf(up[top])).reverse()];
}

/** A stretch of a sentence. `start` and `end` are there if the sentence came from raw text. */
export interface Span {
  words: Word[];
  /** The text of the words, with one space for any white space. */
  text: string;
  start?: number;
  end?: number;
}

/** A span has offsets if its words have. */
export type SpanOf<W extends Word> = { words: W[] } & Pick<W, "start" | "end"> & Omit<Span, "words">;

/** The shortest stretch that holds the given words, or a word's subtree. Under a crossing arc it holds others too. */
export function spanOf<W extends Word>(sentence: Sentence<W>, covered: Word | number | readonly Word[]): SpanOf<W> {
  const chosen: readonly Word[] = Array.isArray(covered) ? covered : subtreeOf(sentence, covered as Word | number);
  const ids = chosen.map((word) => wordOf(sentence, word).id);
  const words = ids.length > 0 ? sentence.words.slice(Math.min(...ids) - 1, Math.max(...ids)) : [];
  const [start, end] = [words[0]?.start, words.at(-1)?.end];
  return { words, text: textOf(sentence, words), ...(start !== undefined && { start, end }) } as SpanOf<W>;
}

/** A multiword token that is wholly inside is spelt as the token. */
export function textOf({ multiwordTokens }: Sentence, words: readonly Word[]): string {
  let text = "";
  for (let next = 0; next < words.length; next++) {
    const word = words[next];
    const token = multiwordTokens.find(({ first, last }) => first <= word.id && word.id <= last);
    const isWhole = token?.first === word.id && next + token.last - token.first < words.length;
    if (isWhole) next += token.last - token.first;
    const { misc } = token && token.last === words[next].id ? token : word;
    text += (isWhole ? token : word).form + (misc.includes("SpaceAfter=No") ? "" : " ");
  }
  return text.trimEnd();
}
