// Splits a whole plain text with a segmenter alone, as training does to score one.
import type { Sentence } from "../document/sentence.ts";
import { ParagraphCutter, positionAfter, START } from "../text/paragraphs.ts";
import type { LoadedSegmenter } from "../text/segmenter/load.ts";
import { segmentParagraphs } from "../text/token-columns.ts";
import { sentencesIn } from "./column-output.ts";

const PLAIN = {
  document: { layout: "text", number: 1, comments: ["# newdoc"], about: undefined },
  sentencesBefore: null,
  mayEndGlued: true,
  origin: undefined,
  language: null,
  isLabelled: false,
} as const;

/** The sentences have words, but no annotation. Each passage of a very long paragraph counts as a paragraph. */
export function segmentText(text: string, segmenter: LoadedSegmenter): Sentence[] {
  const cutter = new ParagraphCutter("text");
  let next = START;
  return [...cutter.push(text), ...cutter.end()].flatMap(({ text: own, endsDocument }) => {
    const position = next;
    next = positionAfter(position, own, 1);
    const paragraph = { ...PLAIN, text: own, position, endsDocument };
    return sentencesIn(paragraph, segmentParagraphs(segmenter, [paragraph], [])[0], false);
  });
}
