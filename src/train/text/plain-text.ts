// Reads the files of `train --text` in one pass and bounded memory.
import { RootwardError } from "../../document/errors.ts";
import { detached } from "../../document/strings.ts";
import { withPlainSpaces } from "../../document/white-space.ts";
import { afterPeeking } from "../../io/peek.ts";
import type { Random } from "../../nn/random.ts";
import type { WordFacts } from "../../text/forms/known-words.ts";
import { plainSpelling } from "../../text/forms/spelling.ts";
import { PassageCutter } from "../../text/passages.ts";
import { WordCounter } from "./word-counts.ts";

export interface PlainText {
  /** This maps the key of each word to its facts. */
  facts: Map<string, WordFacts>;
  /** A sample, for the sentence network to learn from. */
  paragraphs: string[];
}

const PEEKED_LENGTH = 50_000;
/** A single file gives the sample up to this many characters, and each of n files 1/√n of that. */
const SAMPLE_LENGTH = 9_000_000;
/** A paragraph in which a short word with a capital, or with stops of its own, has a stop is likelier to be kept. */
const DOUBTFUL_STOP = /(?: \p{Lu}\p{L}{0,3}|\.\p{L})\. /u;
const DOUBTFUL_WEIGHT = 5;

/** Blank lines part the paragraphs if a file has them, since its other line breaks may be mere wrapping. */
export function paragraphsIn(text: AsyncIterable<string>, file: string): AsyncIterable<string[]> {
  const isEnough = (first: string[]): boolean => first.reduce((sum, { length }) => sum + length, 0) >= PEEKED_LENGTH;
  return afterPeeking(text, isEnough, async function* (first, all) {
    const lines = first
      .join("")
      .trim()
      .split(/\r*\n|\r/);
    if (lines.some((line) => /^\d+(?:\t[^\t]+){9}$/.test(line))) {
      const remedy = "Give trees to `train` or `silver`, or turn them into text with `rootward convert --to text`.";
      throw new RootwardError("NOT_TEXT", `${file} is a treebank, but \`text\` takes plain text. ${remedy}`);
    }
    const blanks = lines.filter((line) => line.trim() === "").length;
    const cutter = new PassageCutter(blanks > lines.length / 50 ? "text" : "paragraphs");
    let isEmpty = true;
    function tidy(passages: { text: string }[]): string[] {
      const paragraphs = passages.map(({ text }) => plainSpelling(withPlainSpaces(text)).trim()).filter(Boolean);
      isEmpty &&= paragraphs.length === 0;
      return paragraphs;
    }
    for await (const chunk of all) yield tidy(cutter.push(chunk));
    yield tidy(cutter.end());
    if (isEmpty)
      throw new RootwardError("NO_TEXT", `${file} has no words. Give \`text\` plain text in the treebank's language.`);
  });
}

export async function readPlainText(
  files: readonly string[],
  abbreviations: readonly string[],
  readText: (file: string) => AsyncIterable<string>,
  random: Random,
): Promise<PlainText> {
  const counter = new WordCounter(random);
  const room = SAMPLE_LENGTH / Math.sqrt(files.length);
  const samples: string[][] = [];
  for (const file of files) {
    // The chance that a paragraph is kept falls whenever the sample is full.
    let [sample, length, chance]: [string[], number, number] = [[], 0, 1];
    for await (const paragraphs of paragraphsIn(readText(file), file)) {
      for (const paragraph of paragraphs) {
        counter.add(paragraph);
        if (random.uniform() > chance * (DOUBTFUL_STOP.test(paragraph) ? DOUBTFUL_WEIGHT : 1)) continue;
        sample.push(detached(paragraph));
        length += paragraph.length;
        if (length <= room) continue;
        sample = sample.filter(() => random.uniform() < 0.9);
        [length, chance] = [sample.reduce((sum, kept) => sum + kept.length, 0), 0.9 * chance];
      }
    }
    samples.push(sample);
  }
  const listed = abbreviations
    .flatMap((entry) => plainSpelling(entry).split(" "))
    .map((word) => word.replace(/\.$/, ""));
  return { facts: counter.facts(listed), paragraphs: samples.flat() };
}
