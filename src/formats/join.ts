import { SENT_ID_COMMENT, sentenceId } from "../document/comments.ts";
import { locate } from "../document/locate.ts";
import type { Sentence } from "../document/sentence.ts";
import { NO_SPACE_AFTER, surfaceTokens } from "./metadata.ts";

/** Keeps memory bounded on a corpus of any size. Ids that come later are compared with these, but not remembered. */
const MAX_REMEMBERED_IDS = 1_000_000;
const NEW_DOCUMENT_OR_PARAGRAPH = /^#\s*new(?:doc|par)\b/;

/** The sentences of several files in a row, changed in place only where joining would make valid files invalid. */
export async function* joinFiles(
  files: readonly AsyncIterable<Sentence>[],
  warn: (message: string) => void,
): AsyncIterable<Sentence> {
  if (files.length === 1) return yield* files[0];
  const fileOfId = new Map<string, number>();
  let hasWarned = false;

  function makeIdUnique(sentence: Sentence, file: number): void {
    const given = sentenceId(sentence);
    if (given === null) return;
    let id = given;
    while ((fileOfId.get(id) ?? file) !== file) id += `-${file + 1}`;
    // A slice of a string keeps the whole chunk of the file alive; a clone does not.
    if (fileOfId.size < MAX_REMEMBERED_IDS) fileOfId.set(structuredClone(id), file);
    if (id === given) return;
    if (!hasWarned) warn(`${locate(sentence)}: an earlier file has this id. Such ids get their file's number: ${id}.`);
    hasWarned = true;
    sentence.comments = sentence.comments.map((line) => (SENT_ID_COMMENT.test(line) ? `# sent_id = ${id}` : line));
  }

  let previous: Sentence | undefined;
  for (const [file, sentences] of files.entries()) {
    let isFirst = true;
    for await (const sentence of sentences) {
      makeIdUnique(sentence, file);
      if (previous && isFirst) mendSeam(previous, sentence);
      if (previous) yield previous;
      previous = sentence;
      isFirst = false;
    }
  }
  if (previous) yield previous;
}

/** A file may end with `SpaceAfter=No`, but no new document or paragraph may follow that. */
function mendSeam(before: Sentence, after: Sentence): void {
  if (!after.comments.some((comment) => NEW_DOCUMENT_OR_PARAGRAPH.test(comment))) return;
  const last = surfaceTokens(before).at(-1);
  if (last) last.misc = last.misc.filter((entry) => entry !== NO_SPACE_AFTER);
}
