// Takes the prose out of a source, and remembers where in the source each stretch of it stands.
import { UsageError } from "../document/errors.ts";
import { BLOCK_END, type ProseSink, type Reading } from "../formats/markup/prose.ts";
import { countWhile, type Origin } from "./origin.ts";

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

export interface Prose {
  /** Takes the next chunk of the source, and gives the prose that it completes. */
  push(chunk: string): string;
  end(): string;
  /** Maps some of the prose back to the source. What lies before `at` is forgotten, so `at` must never go back. */
  originOf(at: number, length: number): Origin;
}

/** Without a reader, all of the source that is not skipped is prose. */
export function createProse(skips: readonly Skip[], read?: (sink: ProseSink) => Reading): Prose {
  const { stretches, pairs }: Origin = { stretches: [], pairs: [], pairsBefore: 0 };
  let [prose, proseLength, sourceLength, lastUnit] = ["", 0, 0, ""];
  let [spentStretches, spentPairs, pairsBefore] = [0, 0, 0];

  const keep: ProseSink = ({ text, start, end, isName, notes }) => {
    if (text !== "") stretches.push({ start, end, isName, notes, at: proseLength, length: text.length });
    prose += text;
    proseLength += text.length;
  };
  const sorted = skips.toSorted(([a], [b]) => a - b);
  const sink = skips.length > 0 ? skipping(sorted, keep) : keep;
  const reading = read?.(sink);

  function takeProse(): string {
    stretches.splice(0, spentStretches);
    pairsBefore += pairs.splice(0, spentPairs).length;
    const taken = prose;
    [spentStretches, spentPairs, prose] = [0, 0, ""];
    return taken;
  }

  return {
    push(chunk) {
      // A chunk may end between the halves of a surrogate pair.
      for (const { index } of (lastUnit + chunk).matchAll(/[\ud800-\udbff][\udc00-\udfff]/g))
        pairs.push(sourceLength - lastUnit.length + index);
      lastUnit = chunk.at(-1) ?? lastUnit;
      const start = sourceLength;
      sourceLength += chunk.length;
      if (reading) reading.push(chunk);
      else sink({ text: chunk, start, end: sourceLength });
      return takeProse();
    },

    end() {
      const beyond = skips.find(([, end]) => end > sourceLength);
      if (beyond) {
        const problem = `The option skip has [${beyond}], but the text ends at ${sourceLength}.`;
        throw new UsageError("BAD_OPTION", `${problem} Count UTF-16 units, as slice() does.`);
      }
      reading?.end();
      return takeProse();
    },

    originOf(from, length) {
      spentStretches = countWhile(stretches, (stretch) => stretch.at + stretch.length <= from);
      const own = stretches.slice(
        spentStretches,
        countWhile(stretches, ({ at }) => at < from + length),
      );
      const [first, last] = [own[0].start, own[own.length - 1].end].map((offset) =>
        countWhile(pairs, (pair) => pair < offset),
      );
      spentPairs = first;
      return { stretches: own, pairs: pairs.slice(first, last), pairsBefore: pairsBefore + first };
    },
  };
}
