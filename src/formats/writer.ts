// What an output format must do, whether it is text or a drawing.
import { checkSentence } from "../document/check-shape.ts";
import type { Sentence } from "../document/sentence.ts";

/** Makes the text of one output. */
export interface WriterOptions {
  /** Gives a table the column `ner`, with each word's tag, such as B-ORG, I-ORG or O. */
  entities?: boolean;
}

export interface Writer {
  /** What opens the output, even if it has no sentence. */
  start?: string;
  /** `ordinal` counts the sentences of the output from 1. */
  write(sentence: Sentence, ordinal: number): string;
  /** What closes the output. It comes in parts, since it may be too long for one string. */
  end?(): readonly string[] | Generator<string>;
}

export async function* writtenBy(
  writer: Writer,
  sentences: AsyncIterable<Sentence> | Iterable<Sentence>,
): AsyncIterable<string> {
  // The start waits for the first sentence, so that an input which is refused prints nothing.
  let [start, ordinal] = [writer.start ?? "", 0];
  for await (const sentence of sentences) {
    checkSentence(sentence);
    yield start + writer.write(sentence, ++ordinal);
    start = "";
  }
  if (start !== "") yield start;
  yield* writer.end?.() ?? [];
}
