// The paragraphs that a teacher is to label. They follow from the text alone, so every run chooses the same ones.
import { detached } from "../../document/strings.ts";
import { hashOf } from "../../text/forms/hashed.ts";
import { paragraphsIn } from "../text/plain-text.ts";

/** The paragraphs with the earliest turns, in their order, until they have `length` characters. */
function earliest(turns: Iterable<[string, number]>, length: number): Map<string, number> {
  const taken = new Map<string, number>();
  let room = length;
  for (const [paragraph, turn] of [...turns].sort(([, a], [, b]) => a - b)) {
    if (room <= 0) break;
    if (taken.has(paragraph)) continue;
    taken.set(paragraph, turn);
    room -= paragraph.length;
  }
  return taken;
}

/**
 * Gives about `length` characters, each paragraph once, in an order of which every beginning is a fair sample. A file's
 * share goes with the square root of its size, or an encyclopaedia would drown the everyday sentences.
 */
export async function sampleParagraphs(
  files: readonly string[],
  readText: (file: string) => AsyncIterable<string>,
  length: number,
): Promise<string[]> {
  let sample = new Map<string, number>();
  for (const file of files) {
    let [own, size, added] = [new Map<string, number>(), 0, 0];
    for await (const paragraphs of paragraphsIn(readText(file), file)) {
      for (const paragraph of paragraphs) {
        own.set(detached(paragraph), hashOf(paragraph) >>> 0);
        size += paragraph.length;
        added += paragraph.length;
        if (added > length) [own, added] = [earliest(own, length), 0];
      }
    }
    const turns = Array.from(own, ([paragraph, turn]): [string, number] => [paragraph, turn * Math.sqrt(size)]);
    sample = earliest([...sample, ...turns], length);
  }
  return [...sample.keys()];
}
