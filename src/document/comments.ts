import type { Alternative, Sentence } from "./sentence.ts";

export const SENT_ID_COMMENT = /^#\s*sent_id\s*=\s*/;
export const TEXT_COMMENT = /^#\s*text\s*=\s*/;

/** What follows `key` in the first comment that starts with it. */
export function commentValue(comments: readonly string[], key: RegExp): string | null {
  return comments.find((comment) => key.test(comment))?.replace(key, "") ?? null;
}

export function sentenceId(sentence: Sentence): string | null {
  return commentValue(sentence.comments, SENT_ID_COMMENT);
}

const NEW_DOCUMENT_OR_PARAGRAPH = /^#\s*new(?:doc|par)(?![a-z])/;

export const opensParagraph = ({ comments }: Sentence): boolean =>
  comments.some((comment) => NEW_DOCUMENT_OR_PARAGRAPH.test(comment));

export const certificateOf = (certified: boolean): string => `# parse_certified = ${certified ? "yes" : "no"}`;

/** A comment such as `# parse_alternative_2 = 0.0312 2:nsubj 0:root`. `index` counts from 0. */
export function alternativeComment({ heads, deprels, probability }: Alternative, index: number): string {
  const arcs = heads.map((head, word) => `${head}:${deprels[word]}`).join(" ");
  return `# parse_alternative_${index + 1} = ${probability.toPrecision(4)} ${arcs}`;
}
