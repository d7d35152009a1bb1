import { sentenceId } from "../document/comments.ts";
import type { Sentence } from "../document/sentence.ts";

/** A sentence as a line of JSON. `source` is left out, so that the output does not depend on the input's path. */
export function formatJsonl(sentence: Sentence): string {
  const { text, words, multiwordTokens, emptyNodes, comments, confidence, certified } = sentence;
  const id = sentenceId(sentence);
  return `${JSON.stringify({ id, text, confidence, certified, words, multiwordTokens, emptyNodes, comments })}\n`;
}
