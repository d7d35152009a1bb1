// The document that a sentence belongs to, which CoNLL-U names only above its first sentence.
import type { DocumentInfo, Sentence } from "./sentence.ts";

const NEW_DOCUMENT = /^#\s*newdoc(?:\s+id\s*=\s*(.*)|(?![a-z_]))/;
const METADATA = /^#\s*meta::(.+?)\s*=\s*(.*)/;

export const opensDocument = (comment: string): boolean => NEW_DOCUMENT.test(comment);
export const describesDocument = (comment: string): boolean => opensDocument(comment) || METADATA.test(comment);

/** What a first sentence's comments say of its document, if anything. Every value is the text that stands there. */
export function documentIn(comments: readonly string[]): DocumentInfo | undefined {
  const id = comments.find(opensDocument)?.match(NEW_DOCUMENT)?.[1];
  const entries = comments.map((comment) => METADATA.exec(comment)?.slice(1)).filter((entry) => entry !== undefined);
  return id === undefined && entries.length === 0 ? undefined : { id: id ?? null, meta: Object.fromEntries(entries) };
}

/** Gives each sentence of one file in turn its `document`. */
export function createDocumentTracker(): (sentence: Sentence) => Sentence {
  let current: DocumentInfo | undefined;
  return (sentence) => {
    if (sentence.comments.some(opensDocument)) current = documentIn(sentence.comments);
    if (current) sentence.document = { id: current.id, meta: { ...current.meta } };
    return sentence;
  };
}
