// Splits a whole plain text with a segmenter alone, as training does to score one.
import type { Sentence } from "../document/sentence.ts";
import { type Paragraph, ParagraphCutter, positionAfter, START } from "../text/paragraphs.ts";

const PLAIN = {
  document: { layout: "text", number: 1, comments: ["# newdoc"], about: undefined },
  sentencesBefore: null,
  mayEndGlued: true,
  origin: undefined,
  language: null,
  isLabelled: false,
} as const;

/** The sentences have words, but no annotation. Each passage of a very long paragraph counts as a paragraph. */
export function segmentText(text: string, split: (paragraph: Paragraph) => Sentence[]): Sentence[] {
  const cutter = new ParagraphCutter("text");
  let next = START;
  return [...cutter.push(text), ...cutter.end()].flatMap(({ text: own, endsDocument = false }) => {
    const position = next;
    next = positionAfter(position, own, 1);
    return split({ ...PLAIN, text: own, position, endsDocument });
  });
}
