import fc from "fast-check";
import { expect, test } from "vitest";
import { arrangeSequences } from "../../src/nn/sequences.ts";

test("time order sorts the items by step, then longest sequence first", () => {
  const property = fc.property(fc.array(fc.nat(6), { maxLength: 8 }), (lengths) => {
    const items = lengths.flatMap((length, owner) => Array.from({ length }, (_, step) => ({ owner, step, length })));
    const inTime = items.toSorted((a, b) => a.step - b.step || b.length - a.length);
    const firstRows = (count: number, key: "owner" | "step") =>
      Int32Array.from({ length: count + 1 }, (_, bound) => items.filter((item) => item[key] < bound).length);
    expect(arrangeSequences(lengths)).toEqual({
      count: lengths.length,
      rows: items.length,
      starts: firstRows(lengths.length, "owner"),
      steps: firstRows(Math.max(0, ...lengths), "step"),
      toTimeOrder: Int32Array.from(inTime, (item) => items.indexOf(item)),
      toSequenceOrder: Int32Array.from(items, (item) => inTime.indexOf(item)),
      owners: Int32Array.from(items, ({ owner }) => owner),
      ownersInTimeOrder: Int32Array.from(inTime, ({ owner }) => owner),
    });
  });
  fc.assert(property, { seed: 1, examples: [[[]], [[0]]] });
});
