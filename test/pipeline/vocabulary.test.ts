import fc from "fast-check";
import { expect, test } from "vitest";
import { lookupIn } from "../../src/text/forms/vocabulary.ts";

test("an index finds what a scan of the list finds", () => {
  const item = fc.string({ unit: fc.constantFrom("a", "b", "é", "😀"), maxLength: 3 });
  const property = fc.property(fc.array(item, { maxLength: 40 }), item, (items, key) => {
    expect(lookupIn(items)(key)).toBe(items.lastIndexOf(key));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
