import fc from "fast-check";
import { expect, test } from "vitest";
import { automatonOf, automatonSchema, finderIn, linesOf } from "../../src/text/forms/automaton.ts";

const word = fc.string({ unit: fc.constantFrom("a", "b", "я", "😀", "\0"), maxLength: 4 });

test("an automaton holds exactly its lines, and finds what a scan finds, whatever it was asked before", () => {
  const property = fc.property(fc.array(fc.tuple(word, word), { maxLength: 60 }), fc.array(word), (pairs, others) => {
    const lines = [...new Set(pairs.map((pair) => pair.join("\t")))];
    const automaton = automatonOf(lines);
    expect(linesOf(automaton).sort()).toEqual(lines.toSorted());
    const find = finderIn(automaton, (rest) => rest);
    const near = pairs.flatMap(([key, rest]) => [key, key.slice(0, -1), key + rest, `${key}\t${rest}`, key, ""]);
    for (const key of [...others, ...near, ...others]) {
      const rests = new Set(pairs.filter(([own]) => own === key).map(([, rest]) => rest));
      expect(find(key).toSorted()).toEqual([...rests].sort());
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("it has one state for each distinct set of ways to end a line", () => {
  const property = fc.property(fc.array(word, { maxLength: 12 }), (words) => {
    const lines = ["", ...words].map((line) => `${line}\n`);
    const starts = lines.flatMap((line) => Array.from({ length: line.length + 1 }, (_, end) => line.slice(0, end)));
    const endsAfter = (start) => lines.filter((line) => line.startsWith(start)).map((line) => line.slice(start.length));
    const distinct = new Set(starts.map((start) => JSON.stringify([...new Set(endsAfter(start))].sort())));
    // The third byte is the count of states, as long as the counts are small.
    expect(automatonOf(words)[2]).toBe(distinct.size);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("thousands of letters and states survive, and a changed byte is noticed", () => {
  const lines = Array.from(
    { length: 20_000 },
    (_, at) => `${String.fromCharCode(0x4e00 + (at % 3001))}${at}\t${at % 997}`,
  );
  const automaton = automatonOf(lines);
  expect(linesOf(automaton).sort()).toEqual(lines.sort());
  const verdicts = [automaton, automaton.with(99, automaton[99] ^ 1)].map(
    (own) => automatonSchema.safeParse(own).success,
  );
  expect(verdicts).toEqual([true, false]);
});
