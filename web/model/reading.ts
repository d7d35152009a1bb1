// Reads a file, or the text in the box, in the format that `rootward parse` would take it for.
import { isLayout, isSentence, type TextDocument } from "../../src/document/text-document.ts";
import { RootwardError, type Sentence } from "../../src/entries/common.ts";
import { decodeInput } from "../../src/formats/input.ts";
import { decodeText } from "../../src/io/encodings.ts";

const MAX_FILE_MEGABYTES = 20;
export const MAX_TEXT_LENGTH = 1_000_000;

export const tooLarge = (name: string, limit = "a million characters of raw text"): RootwardError =>
  new RootwardError("TOO_LARGE", `${name} is over the editor's limit of ${limit}. Bring it in smaller parts.`);

/** HTML and XML may declare their encoding in their first 1,024 bytes. */
const DECLARATION = /^(?=\s*<).*?<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?(?!utf)([\w-]+)/is;

/** Gives either sentences whose words are given, or documents whose text is whole. */
export async function read(source: File | string): Promise<{ sentences: Sentence[]; documents: TextDocument[] }> {
  const file = typeof source === "string" ? new File([source], "The text") : source;
  if (file.size > MAX_FILE_MEGABYTES * 1e6) throw tooLarge(file.name, `${MAX_FILE_MEGABYTES} MB`);
  const encoding = file === source ? DECLARATION.exec(await file.slice(0, 1024).text())?.[1] : undefined;
  const bytes = (async function* () {
    yield new Uint8Array(await file.arrayBuffer());
  })();

  const [sentences, documents] = [[] as Sentence[], [] as TextDocument[]];
  let length = 0;
  for await (const item of decodeInput(decodeText(bytes, { file: file.name, encoding }), { file: file.name })) {
    if (isSentence(item)) sentences.push(item);
    else {
      let text = "";
      for await (const chunk of typeof item.text === "string" ? [item.text] : item.text) text += chunk;
      // Tags are no text, and a page is mostly made of them.
      length += (isLayout(item.from ?? "text") ? text : text.replace(/<[^<>]*>/g, "")).length;
      if (length > MAX_TEXT_LENGTH) throw tooLarge(file.name);
      documents.push({ ...item, text });
    }
  }
  if (sentences.length > 0 && documents.length > 0)
    throw new RootwardError("MIXED_INPUT", `${file.name} holds both raw text and sentences. Open them as two files.`);
  return { sentences, documents };
}
