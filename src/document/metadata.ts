import { commentValue, sentenceId, TEXT_COMMENT } from "./comments.ts";
import type { MultiwordToken, Sentence, Word } from "./sentence.ts";

export const NO_SPACE_AFTER = "SpaceAfter=No";

/**
 * Adds the `# sent_id` and `# text` lines that valid CoNLL-U needs, where they are missing. `ordinal` counts the
 * sentences of the whole run from 1. An id is document-paragraph-sentence, and given words count as one paragraph.
 */
export function withIdAndText(sentence: Sentence, ordinal: number): Sentence {
  const comments = [...sentence.comments];
  let text = commentValue(comments, TEXT_COMMENT);
  if (text === null) {
    text = sentence.text?.replace(/[\t\n\r]+/g, " ").trim() || textOfTokens(sentence);
    comments.push(`# text = ${text}`);
  }
  if (sentenceId(sentence) === null) {
    const textLine = comments.findIndex((comment) => TEXT_COMMENT.test(comment));
    comments.splice(textLine, 0, `# sent_id = 1-1-${ordinal}`);
  }
  return { ...sentence, comments, text };
}

/** The tokens of the text: each multiword token, and each word outside one. */
export function surfaceTokens({ words, multiwordTokens }: Sentence): (Word | MultiwordToken)[] {
  const tokens: (Word | MultiwordToken)[] = [];
  for (let id = 1, next = 0; id <= words.length; id++) {
    const token = multiwordTokens[next]?.first === id ? multiwordTokens[next++] : undefined;
    tokens.push(token ?? words[id - 1]);
    if (token) id = token.last;
  }
  return tokens;
}

/** Whether the sentence ends with `SpaceAfter=No`, which no new document or paragraph may follow. */
export const endsGlued = (sentence: Sentence): boolean =>
  Boolean(surfaceTokens(sentence).at(-1)?.misc.includes(NO_SPACE_AFTER));

export function dropFinalGlue(sentence: Sentence): void {
  const last = surfaceTokens(sentence).at(-1);
  if (last) last.misc = last.misc.filter((entry) => entry !== NO_SPACE_AFTER);
}

export function textOfTokens(sentence: Sentence): string {
  const spaced = surfaceTokens(sentence).map(({ form, misc }) => (misc.includes(NO_SPACE_AFTER) ? form : `${form} `));
  return spaced.join("").trimEnd();
}
