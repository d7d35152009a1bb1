// Cuts the prose within a source into pieces, each of which knows its way back to the source.
import { UsageError } from "../document/errors.ts";
import { BLOCK_END, type ProseSink, type Reading } from "../formats/markup/prose.ts";
import { countWhile, type Origin } from "./origin.ts";
import { CHUNK_LENGTH, type Cutter, type DocumentStart, PieceCutter, type Splitter, type TextPiece } from "./pieces.ts";

/** A part of the source that is not prose. It counts as nothing, or as a space, a paragraph's end or one name. */
export type Skip = readonly [start: number, end: number, as?: "space" | "break" | "name"];

/** Hands on what the skips leave of each stretch, and what they stand for. They are sorted by their starts. */
function skipping(skips: readonly Skip[], sink: ProseSink): ProseSink {
  let [next, skipped] = [0, ""];
  return (stretch) => {
    const { text, start, end } = stretch;
    let done = start;
    /** A stretch that the source spells otherwise, such as an entity, goes whole with its first unit. */
    function takeUpTo(offset: number): typeof stretch {
      const from = done;
      done = Math.max(from, Math.min(offset, end));
      const whole = from === start && (done > from || offset > end) ? text : "";
      if (end - start !== text.length) return { ...stretch, text: whole };
      return { ...stretch, text: text.slice(from - start, done - start), start: from, end: done };
    }
    for (; skips[next]?.[0] < end; next++, skipped = "") {
      const [from, to, as] = skips[next];
      sink(takeUpTo(from));
      skipped += takeUpTo(to).text;
      if (to > end) return;
      if (as)
        sink({
          text: { space: " ", break: BLOCK_END, name: skipped }[as],
          start: from,
          end: to,
          isName: as === "name",
        });
    }
    sink(takeUpTo(Infinity));
  };
}

/** Without a reader, all of the source that is not skipped is prose. */
export function proseCutter(
  start: DocumentStart,
  split: Splitter,
  skips: readonly Skip[],
  read?: (sink: ProseSink) => Reading,
): Cutter {
  /** This maps all the prose that has come, except what lies before the latest piece. */
  const all: Origin = { stretches: [], pairs: [], pairsBefore: 0 };
  let [prose, proseLength, sourceLength, lastUnit] = ["", 0, 0, ""];

  let sink: ProseSink = ({ text, ...place }) => {
    if (text !== "") all.stretches.push({ ...place, at: proseLength, length: text.length });
    prose += text;
    proseLength += text.length;
  };
  const sorted = skips.toSorted(([a], [b]) => a - b);
  if (skips.length > 0) sink = skipping(sorted, sink);
  const reading = read?.(sink);
  let spent = { stretches: 0, pairs: 0 };

  function withOrigin(piece: TextPiece): TextPiece {
    const { units } = piece.position;
    const first = countWhile(all.stretches, ({ at, length }) => at + length <= units);
    const stretches = all.stretches.slice(
      first,
      countWhile(all.stretches, ({ at }) => at < units + piece.text.length),
    );
    const [from, to] = [stretches[0].start, stretches[stretches.length - 1].end].map((offset) =>
      countWhile(all.pairs, (pair) => pair < offset),
    );
    spent = { stretches: first, pairs: from };
    return { ...piece, origin: { stretches, pairs: all.pairs.slice(from, to), pairsBefore: all.pairsBefore + from } };
  }

  const cutter = new PieceCutter(start, split, withOrigin);

  function cutProse(): ReturnType<Cutter["push"]> {
    all.stretches.splice(0, spent.stretches);
    all.pairsBefore += all.pairs.splice(0, spent.pairs).length;
    spent = { stretches: 0, pairs: 0 };
    const ready: ReturnType<Cutter["push"]> = [];
    for (let at = 0; at < prose.length; at += CHUNK_LENGTH)
      ready.push(...cutter.push(prose.slice(at, at + CHUNK_LENGTH)));
    prose = "";
    return ready;
  }

  return {
    get isHolding() {
      return cutter.isHolding;
    },
    release: () => cutter.release(),
    push(chunk) {
      // A chunk may end between the halves of a pair.
      for (const { index } of (lastUnit + chunk).matchAll(/[\ud800-\udbff][\udc00-\udfff]/g))
        all.pairs.push(sourceLength - lastUnit.length + index);
      lastUnit = chunk.at(-1) ?? lastUnit;
      const from = sourceLength;
      sourceLength += chunk.length;
      if (reading) reading.push(chunk);
      else sink({ text: chunk, start: from, end: sourceLength });
      return cutProse();
    },
    end() {
      const beyond = skips.find(([, end]) => end > sourceLength);
      if (beyond) {
        const problem = `The option skip has [${beyond}], but the text ends at ${sourceLength}.`;
        throw new UsageError("BAD_OPTION", `${problem} Count UTF-16 units, as slice() does.`);
      }
      reading?.end();
      return [...cutProse(), ...cutter.end()];
    },
  };
}
