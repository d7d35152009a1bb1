import { eld } from "eld/extrasmall";
import fc from "fast-check";
import { expect, test } from "vitest";
import { knownLanguages, meanWeights } from "../../src/node/languages/ngrams.ts";
import { ENGLISH, GERMAN, HUNGARIAN } from "./samples.ts";

const PIECES = [
  ...`${ENGLISH} ${GERMAN} ${HUNGARIAN}`.split(" "),
  ...[
    "Привет",
    "друзья",
    "Καλημέρα",
    "좋은",
    "아침이에요.",
    "给自己买了台新电脑。",
    "ありがとう",
    "İstanbul'da",
    "l’été",
  ],
  ...["'", "`", "’", "😀", "12", "a", "of", "sea", "x".repeat(75), "Donaudampfschifffahrt".repeat(4)],
];

test("the packed tables give every language the score that the library ELD gives it", () => {
  const words = fc.array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(" ", " ", "")), { size: "large" });
  // ELD calls its entry for Malay and Indonesian ms.
  const codes = knownLanguages().map((code) => (code === "id" ? "ms" : code));
  fc.assert(
    fc.property(words, (parts) => {
      const text = parts.flat().join("");
      const scores = meanWeights(text).map((mean, place) => [codes[place], mean / (mean + 25)]);
      expect(Object.fromEntries(scores.filter(([, score]) => score > 0))).toEqual(eld.detect(text).getScores());
    }),
    { numRuns: 200, seed: 1 },
  );
});
