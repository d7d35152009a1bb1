// A language's plain text, as the words that the student gets vectors for and the sentences that the teacher labels.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Parser, Sentence } from "../../src/entries/index.ts";
import { Random } from "../../src/nn/random.ts";

/** Shorter ones are mostly headings, and longer ones lists. */
const SENTENCE_WORDS = { least: 3, most: 50 };

export const readZipped = (path: string): string => gunzipSync(readFileSync(path)).toString();

/** The forms of each sentence of a file that has a paragraph on each line. */
export function sentencesIn(path: string, splitter: Parser): string[][] {
  const lines = readZipped(path).split("\n");
  const formsOf = ({ words }: Sentence): string[] => words.map(({ form }) => form);
  const sentences: string[][] = [];
  for (let line = 0; line < lines.length; line += 200) {
    const text = lines.slice(line, line + 200).join("\n");
    sentences.push(...splitter.segment(text, { from: "paragraphs" }).sentences.map(formsOf));
  }
  return sentences;
}

/** The commonest words, whatever their case, each in its commonest spelling. */
export function commonWords(sentences: readonly (readonly string[])[], limit: number): string[] {
  const spellings = new Map<string, number>();
  for (const forms of sentences) for (const form of forms) spellings.set(form, (spellings.get(form) ?? 0) + 1);
  const words = new Map<string, { form: string; count: number }>();
  for (const [form, count] of [...spellings].sort(([, a], [, b]) => b - a)) {
    // The spelling alone says all that matters of a number.
    if (/[\s\d]/.test(form)) continue;
    const word = words.get(form.toLowerCase()) ?? { form, count: 0 };
    word.count += count;
    words.set(form.toLowerCase(), word);
  }
  return [...words.values()]
    .sort((a, b) => b.count - a.count)
    .slice(0, limit)
    .map(({ form }) => form);
}

/**
 * Sentences in a fixed random order, so that a larger sample only adds to a smaller. A source's share goes with the
 * square root of its size, or an encyclopaedia would drown the everyday sentences.
 */
export function sampleOf(sources: readonly string[][][], words: number): string[][] {
  const fits = ({ length }: string[]): boolean => length >= SENTENCE_WORDS.least && length <= SENTENCE_WORDS.most;
  const queue = sources.flatMap((sentences, source) => {
    const [random, size] = [new Random("sample", source), sentences.reduce((sum, { length }) => sum + length, 0)];
    return sentences.filter(fits).map((forms) => ({ forms, turn: random.uniform() * Math.sqrt(size) }));
  });
  const taken = new Map<string, string[]>();
  let total = 0;
  for (const { forms } of queue.sort((a, b) => a.turn - b.turn)) {
    if (total >= words) break;
    if (!taken.has(forms.join(" "))) total += forms.length;
    taken.set(forms.join(" "), forms);
  }
  return [...taken.values()];
}

/** Rewrites text a character at a time, by the commonest counterpart of each in two versions of one treebank. */
export function converterBetween(from: readonly Sentence[], to: readonly Sentence[]): (text: string) => string {
  const charactersOf = ({ words }: Sentence): string[] => words.flatMap(({ form }) => [...form]);
  const pairs = new Map<string, number>();
  for (const [place, sentence] of from.entries()) {
    const [own, other] = [sentence, to[place]].map(charactersOf);
    if (own.length !== other.length) continue;
    for (const [at, character] of own.entries()) {
      const pair = character + other[at];
      pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
    }
  }
  const rarestFirst = [...pairs].sort(([, a], [, b]) => a - b);
  const counterparts = new Map(rarestFirst.map(([pair]) => [...pair] as [string, string]));
  return (text) => text.replace(/./gu, (character) => counterparts.get(character) ?? character);
}
