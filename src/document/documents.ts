// A sentence's document and language, which CoNLL-U states only above the first sentence that they hold for.
import { commentValue } from "./comments.ts";
import type { DocumentInfo, Sentence } from "./sentence.ts";

const NEW_DOCUMENT = /^#\s*newdoc(?:\s+id\s*=\s*(.*)|(?![a-z_]))/;
const METADATA = /^#\s*meta::(.+?)\s*=\s*(.*)/;
const LANGUAGE = /^#\s*language\s*=\s*/;

export const opensDocument = (comment: string): boolean => NEW_DOCUMENT.test(comment);
export const describesDocument = (comment: string): boolean => opensDocument(comment) || METADATA.test(comment);
export const statesLanguage = (comment: string): boolean => LANGUAGE.test(comment);

export const languageComment = (language: string): string => `# language = ${language}`;

/** The value of the `# language` comment. An empty one states no language. */
export const languageIn = (comments: readonly string[]): string | undefined =>
  commentValue(comments, LANGUAGE)?.trimEnd() || undefined;

/** The id and metadata that the comments give to a document, if any. Every value is the text that stands there. */
function documentIn(comments: readonly string[]): DocumentInfo | undefined {
  const id = comments.find(opensDocument)?.match(NEW_DOCUMENT)?.[1];
  const entries = comments.map((comment) => METADATA.exec(comment)?.slice(1)).filter((entry) => entry !== undefined);
  return id === undefined && entries.length === 0 ? undefined : { id: id ?? null, meta: Object.fromEntries(entries) };
}

/**
 * The comments that hold for a sentence and those after it: the description of its document, and the latest
 * `# language` in that document. `before` holds for the previous sentence, and is itself returned if nothing changes.
 */
export function standingComments(before: readonly string[], own: readonly string[]): readonly string[] {
  const kept = own.some(opensDocument) ? own.filter(describesDocument) : before;
  const stated = own.findLast(statesLanguage);
  return stated === undefined ? kept : [...kept.filter(describesDocument), stated];
}

/** Gives each sentence of one file in turn its `document` and `language`. `start` holds before the first of them. */
export function createDocumentTracker(start: readonly string[] = []): (sentence: Sentence) => Sentence {
  let [standing, document, language] = [start, documentIn(start), languageIn(start)];
  return (sentence) => {
    const next = standingComments(standing, sentence.comments);
    if (next !== standing) [standing, document, language] = [next, documentIn(next), languageIn(next)];
    if (document) sentence.document = { id: document.id, meta: { ...document.meta } };
    if (language) sentence.language = language;
    return sentence;
  };
}
