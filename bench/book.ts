// Texts to time. CORPORA is the folder `corpora` of NLTK's data, of which no ready model has seen anything.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Random } from "../src/nn/random.ts";

/** The novels are older than those of the English model's training text, and are wrapped as Project Gutenberg does. */
const KINDS: [files: RegExp, folder: string, paragraphEnd: RegExp][] = [
  [/^rural/, "abc", /\n/],
  [/^science/, "abc", /\n/],
  [/^(?:austen|edgeworth)/, "gutenberg", /\n\s*\n/],
  [/^melville/, "gutenberg", /\n\s*\n/],
  [/^\d/, "inaugural", /\n/],
  [/^overheard/, "webtext", /\n/],
];

/** Words are counted between spaces, and in Chinese and Japanese as five for every eight characters. */
export const wordsIn = (text: string): number =>
  /[。，、]/.test(text) ? text.length / 1.6 : text.trim().split(/\s+/).length;

/** Removes and returns the first paragraphs, until they have this many words. */
export function take(paragraphs: string[], words: number): string[] {
  let count = 0;
  for (let sum = 0; sum < words && count < paragraphs.length; ) sum += wordsIn(paragraphs[count++]);
  return paragraphs.splice(0, count);
}

/** 1.7 million words of news, science, novels, speeches and talk. The kinds take turns, about 250 words at a time. */
export function englishBook(corpora: string): string[] {
  const kinds = KINDS.map(([files, folder, paragraphEnd]) =>
    readdirSync(join(corpora, folder))
      .filter((name) => files.test(name))
      .sort()
      .flatMap((name) =>
        readFileSync(join(corpora, folder, name), "utf8")
          .replaceAll("\r", "")
          .split(paragraphEnd),
      )
      .map((paragraph) => paragraph.trim())
      // A few paragraphs are not in UTF-8, and `check` would find fault with them.
      .filter((paragraph) => paragraph !== "" && !paragraph.includes("\ufffd")),
  );
  const book: string[] = [];
  while (kinds.some(({ length }) => length > 0)) book.push(...kinds.flatMap((paragraphs) => take(paragraphs, 250)));
  return book;
}

/** As many paragraphs from each file of DATA/languages/CODE/text/, in a random order. */
export function bookIn(data: string, code: string): string[] {
  const [folder, random] = [join(data, "languages", code, "text"), new Random("languages")];
  const files = readdirSync(folder).map((file) => gunzipSync(readFileSync(join(folder, file))).toString());
  return random.shuffled(files.flatMap((text) => random.shuffled(text.trim().split("\n")).slice(0, 4000)));
}
