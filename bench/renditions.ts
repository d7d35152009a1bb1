// The same prose in each format that `parse` reads.
import { formatRows } from "../src/formats/tables/rows.ts";
import { escaped } from "../src/formats/vrt/tags.ts";

/** Marks up every eighth word, as densely as a page of Wikipedia does. */
const marked = (paragraph: string, mark: (word: string, isLink: boolean) => string): string =>
  paragraph
    .split(" ")
    .map((word, index) => (index % 8 === 3 && /^[a-z]+$/.test(word) ? mark(word, index % 16 === 3) : word))
    .join(" ");

const inTags = (paragraph: string): string =>
  `<p>${marked(escaped(paragraph), (word, isLink) => (isLink ? `<a href="/wiki/${word}">${word}</a>` : `<b>${word}</b>`))}</p>\n`;

const inMarkdown = (paragraph: string): string =>
  marked(paragraph.replace(/[\\`*_[\]<>#|~&]|^[-+=]/g, "\\$&"), (word, isLink) =>
    isLink ? `[${word}](/wiki/${word})` : `**${word}**`,
  );

const inVrt = (sentence: string): string => `<s>\n${escaped(sentence.trim()).split(/\s+/).join("\n")}\n</s>\n`;

/** Writes paragraphs as a file with each of these endings. */
export const FILES: Record<string, (paragraphs: string[]) => string> = {
  txt: (paragraphs) => paragraphs.join("\n\n"),
  md: (paragraphs) => paragraphs.map(inMarkdown).join("\n\n"),
  html: (paragraphs) => `<!doctype html>\n${paragraphs.map(inTags).join("")}`,
  xml: (paragraphs) => `<text>\n${paragraphs.map(inTags).join("")}</text>`,
  csv: (paragraphs) => formatRows([["id", "text", "year"], ...paragraphs.map((text, id) => [id, text, 1999])], "csv"),
  vrt: (paragraphs) => paragraphs.flatMap((paragraph) => paragraph.split(/(?<=[.!?]) /).map(inVrt)).join(""),
};
