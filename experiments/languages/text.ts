// A language's plain text, as the words that the student gets vectors for and the sentences that the teacher labels.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { type Parser, parseConllu, type Sentence } from "../../src/entries/index.ts";
import { Random } from "../../src/nn/random.ts";

/** Sentences shorter than this are mostly headings, and longer ones are mostly lists. */
const SENTENCE_WORDS = { least: 3, most: 50 };

export const readZipped = (path: string): string => gunzipSync(readFileSync(path)).toString();

export const treesIn = (path: string): Sentence[] => parseConllu(readZipped(path));

/** The forms of each sentence of a file that has a paragraph on each line. A larger file is sampled down to `words`. */
export function sentencesIn(path: string, splitter: Parser, words = Infinity): string[][] {
  const [text, random] = [readZipped(path), new Random("paragraphs")];
  const share = words / text.split(/\s/).length;
  const lines = text.split("\n").filter(() => random.uniform() < share);
  const formsOf = ({ words }: Sentence): string[] => words.map(({ form }) => form);
  const sentences: string[][] = [];
  for (let line = 0; line < lines.length; line += 200) {
    const some = lines.slice(line, line + 200).join("\n");
    sentences.push(...splitter.segment(some, { from: "paragraphs" }).sentences.map(formsOf));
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

export interface Sampled {
  forms: string[];
  source: number;
}

/**
 * Puts the sentences in a fixed random order, and gives those that start between two counts of words. A source's share
 * goes with the square root of its size, or an encyclopaedia would drown the everyday sentences.
 */
export function sampleOf(sources: readonly string[][][]): (from: number, to: number) => Sampled[] {
  const fits = ({ length }: string[]): boolean => length >= SENTENCE_WORDS.least && length <= SENTENCE_WORDS.most;
  const queue = sources.flatMap((sentences, source) => {
    const [random, size] = [new Random("sample", source), sentences.reduce((sum, { length }) => sum + length, 0)];
    return sentences.filter(fits).map((forms) => ({ forms, source, turn: random.uniform() * Math.sqrt(size) }));
  });
  const taken = new Map<string, Sampled & { start: number }>();
  let start = 0;
  for (const { forms, source } of queue.sort((a, b) => a.turn - b.turn)) {
    if (taken.has(forms.join(" "))) continue;
    taken.set(forms.join(" "), { forms, source, start });
    start += forms.length;
  }
  return (from, to) => {
    if (from >= start) throw new Error(`The text has only ${start} words. Give fewer --words.`);
    return [...taken.values()].filter((own) => from <= own.start && own.start < to);
  };
}

/** The half of each source that the student is least sure of. The student chooses, being forty times as fast. */
export function doubtfulHalf(sample: readonly Sampled[], student: Parser): string[][] {
  const parsed = student.annotate(
    sample.map(({ forms }) => forms),
    { confidence: true },
  );
  const wanted: number[] = [];
  for (const { forms, source } of sample) wanted[source] = (wanted[source] ?? 0) + forms.length / 2;
  return sample
    .map((own, place) => ({ ...own, confidence: parsed[place].confidence as number }))
    .sort((a, b) => a.confidence - b.confidence)
    .flatMap(({ forms, source }) => {
      wanted[source] -= forms.length;
      return wanted[source] >= 0 ? [forms] : [];
    });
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
