// A file that a person opens, as the content of a draft.
import { RootwardError } from "../../src/document/errors.ts";
import { isSentence } from "../../src/document/text-document.ts";
import { formatConllu } from "../../src/formats/conllu.ts";
import { decodeInput } from "../../src/formats/input.ts";
import { decodeText } from "../../src/io/encodings.ts";
import type { Content } from "./draft.ts";

const MAX_FILE_MEGABYTES = 20;
/** A text area becomes sluggish with more. */
const MAX_TEXT_LENGTH = 1_000_000;

export async function read(file: File): Promise<Content> {
  const tooLarge = (limit: string): RootwardError =>
    new RootwardError("TOO_LARGE", `${file.name} is over the editor's limit of ${limit}. Open it in smaller parts.`);
  if (file.size > MAX_FILE_MEGABYTES * 1e6) throw tooLarge(`${MAX_FILE_MEGABYTES} MB`);
  const bytes = (async function* () {
    yield new Uint8Array(await file.arrayBuffer());
  })();

  const sentences: string[] = [];
  const texts: string[] = [];
  for await (const item of decodeInput(decodeText(bytes, { file: file.name }), { file: file.name })) {
    if (isSentence(item)) sentences.push(formatConllu(item));
    else {
      let text = "";
      for await (const chunk of typeof item.text === "string" ? [item.text] : item.text) text += chunk;
      texts.push(text);
    }
  }
  if (sentences.length > 0 && texts.length > 0)
    throw new RootwardError("MIXED_INPUT", `${file.name} holds both raw text and sentences. Open them as two files.`);
  if (sentences.length > 0) return sentences;
  // A text area would make this change itself, and the text would then seem to have been edited all over.
  const text = texts.join("\n\n").replace(/\r{0,2}\n|\r/g, "\n");
  if (text.trim() === "") throw new RootwardError("EMPTY_FILE", `${file.name} is empty. Choose another file.`);
  if (text.length > MAX_TEXT_LENGTH) throw tooLarge("a million characters of raw text");
  return text;
}
