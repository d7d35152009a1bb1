import { expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { BREAK_WEIGHTS, CONTEXT, createBreakChooser, MAX_WINDOW } from "../../src/models/choosers/breaks.ts";
import { matrixOf } from "../../src/nn/matrix.ts";
import { Random } from "../../src/nn/random.ts";
import { trainBreakChooser } from "../../src/train/choosers/breaks.ts";
import { surfaceOf } from "../../src/train/segmenter/surface.ts";
import { toyModel } from "../pipeline/toy-model.ts";
import { toyTreebank } from "../toy-treebank.ts";

/** Stands for a transformer that knows the words which open sentences, and is blind to their spelling. */
const OPENERS = ["we", "they"];
const encode = (runs) =>
  runs.map((forms) =>
    forms.map((form) => Float32Array.of(3 + OPENERS.includes(form), form.length % 3, 40, form.length)),
  );

const runOf = (forms) => ({ forms, spaced: forms.map(() => true) });

function trainedChooser(own = encode) {
  const random = new Random(1);
  const gold = Array.from({ length: 200 }, (_, at) => {
    const rest = Array.from({ length: 2 + (at % 5) }, () => "x".repeat(1 + Math.floor(6 * random.uniform())));
    return { ...runOf([OPENERS[at % 2], ...rest]), opensParagraph: false };
  });
  const steps = trainBreakChooser({ definition: {} }, gold, encode, random);
  let step = steps.next();
  while (!step.done) step = steps.next();
  const weights = step.value.floats({ name: BREAK_WEIGHTS });
  return createBreakChooser(step.value.definition.breakChooser, matrixOf(weights, 1, weights.length), own);
}

test("the chooser settles the breaks that the network doubts, and leaves the sure ones", () => {
  const odds = Float32Array.of(1, -1, 0.5, -9, 9, 0);
  trainedChooser()([runOf(["we", "xx", "they", "x", "we", "xxx"])], [odds]);
  expect([...odds.subarray(0, 3)].map(Math.sign)).toEqual([-1, 1, -1]);
  expect([...odds.subarray(3)]).toEqual([-9, 9, 0]);
});

test("each doubtful gap is read once, with its context, in a window of bounded length", () => {
  const forms = Array.from({ length: 300 }, (_, token) => `w${token}`);
  const random = new Random(2);
  const odds = Float32Array.from(forms, (_, gap) => (gap < 299 && random.uniform() < 0.15 ? 0 : -9));
  const doubtful = [...odds.keys()].filter((gap) => odds[gap] === 0);
  const windows = [];
  trainedChooser((runs) => windows.push(...runs) && encode(runs))([runOf(forms)], [odds]);
  expect(Math.max(...windows.map(({ length }) => length))).toBeLessThanOrEqual(MAX_WINDOW);
  expect(windows.length).toBeLessThan(doubtful.length);
  for (const gap of doubtful) {
    const context = `${forms.slice(Math.max(0, gap + 1 - CONTEXT), gap + 1 + CONTEXT).join(" ")} `;
    expect(windows.some((own) => `${own.join(" ")} `.includes(context))).toBe(true);
    expect(odds[gap]).not.toBe(0);
  }
});

test("a treebank without punctuation still gives a segmenter that ends sentences at the usual marks", async () => {
  const train = toyTreebank(150).map((sentence) => ({ ...sentence, words: sentence.words.slice(0, -1) }));
  const parser = await loadParser(await toyModel({ train, maxBatches: 1, set: { "segmenter.batches": 120 } }));
  const lines = toyTreebank(12, 5).map((sentence, at) => {
    const { forms } = surfaceOf(sentence, String);
    return `The ${forms.slice(1, -1).join(" ")}${".?!"[at % 3]}`;
  });
  expect(parser.segment(lines.join(" ")).sentences.map(({ text }) => text)).toEqual(lines);
});
