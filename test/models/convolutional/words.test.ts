import { expect, test } from "vitest";
import { collectAffixes } from "../../../src/models/convolutional/features.ts";
import { collectWords, fitVectors } from "../../../src/models/convolutional/words.ts";
import { example } from "../examples.ts";

const vectorsOf = (entries) => ({
  words: Object.keys(entries),
  dimension: Object.values(entries)[0].length,
  values: Float32Array.from(Object.values(entries).flat()),
});

test("vectors whose forms differ only in case or digits are averaged", () => {
  const given = vectorsOf({ Ship: [1, 0], b52: [2, 2], ship: [3, 4], B17: [0, 0], SHIP: [2, 2] });
  const fitted = fitVectors(given, { words: { size: 2 }, vectors: { length: null } }, () => expect.unreachable());
  expect(fitted).toEqual(vectorsOf({ ship: [2, 2], b99: [1, 1] }));
});

test("vectors that are too long are centred and projected, with a word on the variance kept", () => {
  const notices = [];
  const given = vectorsOf({ a: [8, 1], b: [2, 1], c: [5, 2], d: [5, 0] });
  const fitted = fitVectors(given, { words: { size: 1 }, vectors: { length: null } }, (message) =>
    notices.push(message),
  );
  expect(fitted).toEqual(vectorsOf({ a: [3], b: [-3], c: [0], d: [0] }));
  expect(notices).toEqual([expect.stringMatching(/from 2 to 1 .* 90\.0%/)]);
});

test.each([1e-3, 1, 1e3])("vectors on the scale %d all come to the same length", (scale) => {
  const given = vectorsOf({ a: [6 * scale, 0], b: [0, -8 * scale], c: [0, 0], d: [0, 0] });
  const { values } = fitVectors(given, { words: { size: 2 }, vectors: { length: 1 } }, () => {});
  expect([...values]).toEqual([1.2, 0, 0, -1.6, 0, 0, 0, 0].map((value) => expect.closeTo(value, 5)));
});

test("a word is learnt if it is frequent, or else if it has a pre-trained vector", () => {
  const examples = [example("The 12 the 34 gull tern")];
  expect(collectWords(examples, 2, null).sort()).toEqual(["99", "the"]);
  expect(collectWords(examples, 2, vectorsOf({ gull: [0], auk: [0] }))).toEqual(["gull"]);
});

test("an affix needs five different words that are longer than it", () => {
  expect(collectAffixes([example("cats Cats dogs hens owls s")], 2)).toEqual([]);
  expect(collectAffixes([example("cats dogs hens owls pigs")], 2)).toEqual(["$s"]);
});
