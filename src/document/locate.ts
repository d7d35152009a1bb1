import { sentenceId } from "./comments.ts";
import type { Sentence, SourceLine } from "./sentence.ts";

const OPENING_WORDS = 5;

/** Where a sentence or one of its words is, for the start of a message: `train.conllu:13 (sentence broken-2)`. */
export function locate(sentence: Sentence, wordId?: number): string {
  const { source } = sentence;
  const id = sentenceId(sentence);
  if (!source) return `sentence ${id || opening(sentence)}${wordId === undefined ? "" : `, word ${wordId}`}`;
  return `${source.file}:${lineOf(sentence, source, wordId)}${id ? ` (sentence ${id})` : ""}`;
}

function lineOf({ multiwordTokens, emptyNodes }: Sentence, source: SourceLine, wordId?: number): number {
  if (wordId === undefined || source.wordsLine === undefined) return source.line;
  const tokensAbove = multiwordTokens.filter((token) => token.first <= wordId).length;
  const nodesAbove = emptyNodes.filter((node) => node.after < wordId).length;
  return source.wordsLine + tokensAbove + nodesAbove + wordId - 1;
}

function opening({ words }: Sentence): string {
  const forms = words.slice(0, OPENING_WORDS).map((word) => word.form);
  return `"${forms.join(" ")}${words.length > OPENING_WORDS ? " …" : ""}"`;
}
