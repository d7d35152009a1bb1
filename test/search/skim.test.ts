import fc from "fast-check";
import { expect, test } from "vitest";
import { parseConllu } from "../../src/formats/conllu.ts";
import { skim } from "../../src/node/search/skim.ts";

const sentence = (id, verb) => `# sent_id = ${id}
1-2\tAl's\t_\t_\t_\t_\t_\t_\t_\t_
1\tAl\tAl\tPROPN\tNNP\tNumber=Sing\t3\tnsubj\t3:nsubj\t_
2\t's\tbe\tAUX\t_\t_\t3\taux\t_\t_
3\t${verb}\t_\tVERB\t_\tTense=Pres|VerbForm=Part\t0\troot\t_\tSpaceAfter=No|A=b
4\t"\t"\tPUNCT\t_\t_\t3\tpunct\t_\t_

`;
const TEXT = ["going", "eating", "going", "going", "eating", "going"].map((verb, id) => sentence(id, verb)).join("");
const eats = ({ words }) => words.some(({ form }) => form === "eating");

test("only the wanted sentences are left, with their line numbers", () => {
  expect(skim(TEXT, eats)).toEqual({
    passages: [1, 4].map((id) => ({ text: sentence(id, "eating"), line: 7 * id })),
    skipped: 4,
  });
  expect(skim(TEXT.replaceAll("\n", "\r\n"), eats).skipped).toBe(4);
});

test("a skimmed word says what the reader's says", () => {
  const seen = [];
  skim(TEXT, ({ words }) => seen.push(words.map((word) => ({ ...word, feats: word.feats, misc: word.misc }))) < 0);
  expect(seen).toEqual(parseConllu(TEXT).map(({ words }) => words));
});

test("skimming a damaged file loses no wanted sentence and no fault", () => {
  const inserted = fc.constantFrom("", "\n", "\n\n", "\t", " ", "\r", '"', "#", "1", "9", "_", "\n# newdoc\n");
  const edit = fc.tuple(fc.noBias(fc.nat(TEXT.length)), fc.nat(2), inserted);
  function outcome(passages, skipped) {
    const all = passages.flatMap(({ text, line }) => parseConllu(text, { firstLine: line + 1, onError: "keep" }));
    const kept = all.filter((own) => own.error || eats(own)).map(({ document, ...rest }) => rest);
    return { count: all.length + skipped, kept };
  }
  const property = fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
    const text = edits.reduce((own, [at, cut, added]) => own.slice(0, at) + added + own.slice(at + cut), TEXT);
    const { passages, skipped } = skim(text, eats);
    expect(outcome(passages, skipped)).toEqual(outcome([{ text, line: 0 }], 0));
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});
