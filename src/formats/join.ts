import { opensParagraph, SENT_ID_COMMENT, sentenceId } from "../document/comments.ts";
import { opensDocument, statesLanguage } from "../document/documents.ts";
import { locate } from "../document/locate.ts";
import { dropFinalGlue, endsGlued } from "../document/metadata.ts";
import type { Sentence } from "../document/sentence.ts";
import { detached } from "../document/strings.ts";
import { isSentence, type TextDocument } from "../document/text-document.ts";

/** Keeps memory bounded on a corpus of any size. Ids that come later are compared with these, but not remembered. */
const MAX_REMEMBERED_IDS = 1_000_000;

const endsLanguage = (comment: string): boolean => opensDocument(comment) || statesLanguage(comment);

/** The content of several files in a row, changed in place only where joining would make valid files invalid. */
export async function* joinFiles<Item extends Sentence | TextDocument>(
  files: readonly AsyncIterable<Item>[],
  warn: (message: string) => void,
): AsyncIterable<Item> {
  if (files.length === 1) return yield* files[0];
  const fileOfId = new Map<string, number>();
  let hasWarned = false;

  function makeIdUnique(sentence: Sentence, file: number): void {
    const given = sentenceId(sentence);
    if (given === null) return;
    let id = given;
    while ((fileOfId.get(id) ?? file) !== file) id += `-${file + 1}`;
    if (fileOfId.size < MAX_REMEMBERED_IDS) fileOfId.set(detached(id), file);
    if (id === given) return;
    if (!hasWarned) warn(`${locate(sentence)}: an earlier file has this id. Such ids get their file's number: ${id}.`);
    hasWarned = true;
    sentence.comments = sentence.comments.map((line) => (SENT_ID_COMMENT.test(line) ? `# sent_id = ${id}` : line));
  }

  // A file may end with `SpaceAfter=No`, but no new document or paragraph may follow that.
  let glued: (Item & Sentence) | undefined;
  let followsLanguage = false;
  for (const [file, items] of files.entries()) {
    let isFirst = true;
    for await (const item of items) {
      // A stated language ends with its file. Once the files are joined, only a new document can end it.
      if (isFirst && followsLanguage && isSentence(item) && !item.comments.some(endsLanguage))
        item.comments.unshift("# newdoc");
      followsLanguage = isSentence(item) && item.language !== undefined;
      if (glued && isFirst && (!isSentence(item) || opensParagraph(item))) dropFinalGlue(glued);
      if (glued) yield glued;
      if (isSentence(item)) makeIdUnique(item, file);
      glued = isSentence(item) && endsGlued(item) ? item : undefined;
      if (!glued) yield item;
      isFirst = false;
    }
  }
  if (glued) yield glued;
}
