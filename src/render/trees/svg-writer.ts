// One SVG file of any number of sentences. Its size comes first in the file, so nothing can be written before the end.
import { RootwardError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import type { Writer } from "../../formats/writer.ts";
import { frameOf, groupOf, pictureOf } from "./svg.ts";

/** With its frame, a picture of so many characters is the longest string that V8 can make. */
const MAX_LENGTH = 2 ** 29 - 2 ** 10;

export function svgWriter(maxLength: number = MAX_LENGTH): Writer {
  // Bytes are half the size of most strings, and lie outside the heap, which grows to a multiple of what it holds.
  const groups: Uint8Array[] = [];
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  let [width, height, length] = [1, 0, 0];
  return {
    write(sentence) {
      const picture = pictureOf(sentence);
      const { source } = groupOf(picture, height);
      length += source.length;
      if (length > maxLength) {
        const problem = `One SVG can hold ${count(maxLength, "character")}, and is full after ${count(groups.length, "sentence")}.`;
        throw new RootwardError("SVG_TOO_LARGE", `${problem} Draw fewer, or use the format html, which has no limit.`);
      }
      groups.push(encoder.encode(source));
      [width, height] = [Math.max(width, picture.width), height + picture.height];
      return "";
    },
    *end() {
      const [start, end] = frameOf({ width, height });
      yield start.source;
      for (const group of groups) yield decoder.decode(group);
      yield end.source;
    },
  };
}
