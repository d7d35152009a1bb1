// Runs a reader of markup by itself, without a model.
import { html, markdown, subtitles, xml } from "../../src/entries/markup.ts";

const readers = { html, markdown, subtitles, xml };

export function readProse(from, source, options = {}, chunkLength = Infinity) {
  const stretches = [];
  const context = { file: "in", isKnownWord: () => false, ...options };
  const reading = readers[from]((stretch) => stretches.push(stretch), context);
  for (let at = 0; at < source.length; at += chunkLength) reading.push(source.slice(at, at + chunkLength));
  reading.end();
  const prose = stretches.map(({ text }) => text).join("");
  const blocks = prose.split("\n\n").filter(Boolean);
  return { stretches, reading, blocks: blocks.map((block) => block.replaceAll("\n", " ")) };
}

/** The paragraphs of the prose, with a bar between them. */
export const proseOf = (from, source, options?) => readProse(from, source, options).blocks.join("|");
