// The text that a teacher is to label, in extracts. An extract follows from its own file alone, so every run chooses the
// same ones, and a run with a further file finds the others' extracts labelled.
import { detached } from "../../document/strings.ts";
import { cutIntoBatches } from "../../models/batches.ts";
import { hashOf } from "../../text/forms/hashed.ts";
import { paragraphsIn } from "../text/plain-text.ts";

/** An extract has up to this many characters. A run that is stopped loses the work on one. */
const EXTRACT_LENGTH = 100_000;

export interface Extract {
  file: string;
  /** Each line is a paragraph. */
  text: string;
}

/** The paragraphs with the lowest hashes, in that order, until they have `length` characters. */
function earliest(hashes: ReadonlyMap<string, number>, length: number): Map<string, number> {
  const taken = new Map<string, number>();
  let room = length;
  for (const [paragraph, hash] of [...hashes].sort(([, a], [, b]) => a - b)) {
    if (room <= 0) break;
    taken.set(paragraph, hash);
    room -= paragraph.length;
  }
  return taken;
}

/**
 * Gives about `length` characters, each paragraph once, in an order of which every beginning is a fair sample. A file's
 * share goes with the square root of its size, or an encyclopaedia would drown the everyday sentences.
 */
export async function sampleExtracts(
  files: readonly string[],
  readText: (file: string) => AsyncIterable<string>,
  length: number,
): Promise<Extract[]> {
  let sample: { file: string; paragraphs: string[]; turn: number; size: number }[] = [];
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
    const cut = cutIntoBatches([...earliest(own, length).keys()], ({ length }) => length, EXTRACT_LENGTH);
    const extracts = cut.map((paragraphs, place) => ({ file, paragraphs, turn: place / Math.sqrt(size), size }));
    // Every file's first extract has the turn 0, and there a small file must not wait behind many large ones.
    const inTurn = [...sample, ...extracts].sort((a, b) => a.turn - b.turn || a.size - b.size);
    sample = inTurn.slice(0, files.length + Math.ceil(length / EXTRACT_LENGTH));
  }
  const seen = new Set<string>();
  function isNew(paragraph: string): boolean {
    if (seen.has(paragraph)) return false;
    seen.add(paragraph);
    return true;
  }
  return sample
    .map(({ file, paragraphs }) => ({ file, text: paragraphs.filter(isNew).join("\n") }))
    .filter(({ text }) => text);
}
