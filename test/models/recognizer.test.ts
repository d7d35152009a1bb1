import fc from "fast-check";
import { expect, test } from "vitest";
import { bestTags } from "../../src/models/recognizer.ts";
import { matrixOf } from "../../src/nn/matrix.ts";

const CLASSES = ["O", "B-a", "I-a", "B-b", "I-b"];
const isWellFormed = (tags) =>
  tags.map((tag) => CLASSES[tag]).every((tag, word, all) => tag[0] !== "I" || all[word - 1]?.at(-1) === tag.at(-1));
const sequences = (length) =>
  length === 0 ? [[]] : sequences(length - 1).flatMap((own) => CLASSES.map((_, tag) => [...own, tag]));

test("the tags are the best of all well-formed sequences", () => {
  const row = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 5, maxLength: 5 });
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), (scores) => {
    const scoreOf = (tags) => tags.reduce((sum, tag, word) => sum + scores[word][tag], 0);
    const found = bestTags(matrixOf(Float32Array.from(scores.flat()), scores.length, CLASSES.length));
    expect(isWellFormed(found)).toBe(true);
    expect(scoreOf(found)).toBe(Math.max(...sequences(scores.length).filter(isWellFormed).map(scoreOf)));
  });
  fc.assert(property, { seed: 1 });
});
