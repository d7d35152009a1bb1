import fc from "fast-check";
import { expect, test } from "vitest";
import { hashOf } from "../../src/text/forms/hashed.ts";
import { lookupIn } from "../../src/text/forms/vocabulary.ts";

test("an index finds what a scan of the list finds", () => {
  const item = fc.string({ unit: fc.constantFrom("a", "b", "é", "😀"), maxLength: 3 });
  const property = fc.property(fc.array(item, { maxLength: 40 }), item, (items, key) => {
    expect(lookupIn(items)(key)).toBe(items.lastIndexOf(key));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("two words with one hash are told apart", () => {
  const wordOf = new Map();
  let number = 0;
  const word = () => (Math.imul(number, 2654435761) >>> 0).toString(36);
  for (; !wordOf.has(hashOf(word())); number++) wordOf.set(hashOf(word()), word());
  expect(lookupIn([wordOf.get(hashOf(word()))])(word())).toBe(-1);
});
