import fc from "fast-check";
import { expect, test } from "vitest";
import { StringIndex } from "../../src/document/string-index.ts";
import { memoized } from "../../src/document/strings.ts";

const word = fc.string({ unit: fc.constantFrom("a", "b", "é", "😀"), maxLength: 3 });

test("an index numbers its keys as a list does, also when it is full and after it is cleared", () => {
  const keys = fc.array(fc.option(word), { maxLength: 40 });
  const property = fc.property(keys, keys, (first, second) => {
    const index = new StringIndex(Math.max(first.length, second.length));
    for (const list of [first, second]) {
      expect(list.map((key) => index.add(key))).toEqual([...list.keys()]);
      for (const key of [...first, ...second, null, ""]) expect(index.find(key)).toBe(list.lastIndexOf(key));
      index.clear();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("among so many words that some share a hash, each is told from the others", () => {
  // With any seed, about a hundred of these strangers have the whole hash of a known word.
  const words = Array.from({ length: 1_300_000 }, (_, number) => (Math.imul(number, 2654435761) >>> 0).toString(36));
  const strangers = words.splice(words.length / 2);
  const index = new StringIndex(words.length);
  for (const known of words) index.add(known);
  expect(words.every((known, number) => index.find(known) === number)).toBe(true);
  expect(strangers.filter((stranger) => index.find(stranger) !== -1)).toEqual([]);
});

test("a memo gives each key its own result past its limit, and computes a recent key once", () => {
  const property = fc.property(fc.array(word, { maxLength: 60 }), (keys) => {
    const [computed, limit, maxLength] = [[], 5, 4];
    const recall = memoized((key) => computed.push(key) && `<${key}>`, limit, maxLength);
    for (const key of keys) {
      expect(recall(key)).toBe(`<${key}>`);
      const before = computed.length;
      expect(recall(key)).toBe(`<${key}>`);
      expect(computed.length - before).toBe(Number(key.length > maxLength));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
