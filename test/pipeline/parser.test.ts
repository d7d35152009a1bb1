import fc from "fast-check";
import { afterAll, describe, expect, test, vi } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { formatConllu, loadParser, parseConllu } from "../../src/entries/index.ts";
import { nodeHost } from "../../src/node/host.ts";
import { loadParser as loadOnHost, onlyModel, openModel } from "../../src/pipeline/load-parser.ts";
import { parserOf } from "../../src/pipeline/parser.ts";
import { createPipeline } from "../../src/pipeline/pipeline.ts";
import { startThreads } from "../../src/pipeline/threads.ts";
import { DEEP, NO_SEGMENTER, toyTreebank } from "../toy-treebank.ts";
import { toyModel } from "./toy-model.ts";

const models = {
  compact: await toyModel({ order: 2, maxBatches: 60, set: NO_SEGMENTER }),
  biaffine: await toyModel({
    preset: "biaffine",
    order: 2,
    maxBatches: 10,
    set: { ...DEEP, ...NO_SEGMENTER, ad3: { trainingIterations: 3, maxIterations: 3, maxBranches: 0 } },
  }),
};
const parser = await loadParser(models.compact);

/** A parser that counts the jobs which fail in its workers. */
async function watchedParser(model) {
  const jobs = { failed: 0 };
  async function startWorkers(...setup) {
    const workers = await nodeHost.startWorkers(...setup);
    const run = (...task) => workers.run(...task).catch((error) => Promise.reject(++jobs.failed && error));
    return { ...workers, run };
  }
  return { own: await loadOnHost({ ...nodeHost, startWorkers }, model), jobs };
}

async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

const table = (text) => `${text.trim().replace(/^ +/gm, "").replace(/ \| /g, "\t")}\n\n`;
const given = (text) => parseConllu(table(text), { file: "given.conllu" });
const RICH = `
  # newdoc id = d1
  # sent_id = s1
  # text = The ferry's old.
  # note = anything
  1 | The | the | X | DT | Foreign=Yes | 2 | dep | 2:det | Gloss=x
  2-3 | ferry's | _ | _ | _ | _ | _ | _ | _ | Note=1
  2 | ferry | ferry | _ | NN | _ | 1 | dep | 4:nsubj | _
  3 | 's | be | AUX | _ | _ | _ | _ | 4:cop | _
  3.1 | is | be | AUX | _ | _ | _ | _ | 4:dep | _
  4 | old | old | _ | JJ | _ | _ | _ | 0:root | SpaceAfter=No|HeadConfidence=0.5
  5 | . | . | _ | . | _ | _ | _ | 4:punct | _`;

test("only what the model learnt is replaced, and the old enhanced graph goes", () => {
  const [input] = given(RICH);
  const before = structuredClone(input);
  const [output] = parser.annotate([input], { order: 1 });
  expect(input).toEqual(before);
  checkTree(output);
  expect(output).toMatchObject({ comments: input.comments, multiwordTokens: input.multiwordTokens, emptyNodes: [] });
  const untouched = ({ words }) => words.map(({ form, lemma, xpos }) => [form, lemma, xpos]);
  expect(untouched(output)).toEqual(untouched(input));
  expect(output.words.map(({ misc }) => misc)).toEqual([["Gloss=x"], [], [], ["SpaceAfter=No"], []]);
  expect(output.words.filter(({ upos, deps }) => upos === null || upos === "X" || deps !== null)).toEqual([]);
  expect(JSON.parse(JSON.stringify(output))).toEqual(output);
});

test("kept cells stay, and empty ones are filled", () => {
  const [input] = given(RICH);
  const [{ words, emptyNodes }] = parser.annotate([input], { keep: ["upos", "feats", "deps"] });
  expect(words[0]).toMatchObject({ upos: "X", feats: { Foreign: "Yes" }, deps: "2:det" });
  expect(words[1].upos).not.toBeNull();
  expect(emptyNodes).toEqual(input.emptyNodes);
});

test("kept heads are checked, by line", () => {
  expect(() => parser.annotate(given(RICH), { keep: ["head"] })).toThrow(/given\.conllu:5 \(sentence s1\).*cycle/);
});

test("confidence and certificates are written once, however often a file is parsed", () => {
  const reparse = (text, options) =>
    formatConllu(parser.annotate(parseConllu(text), { ...options, set: { rules: false } })[0]);
  const first = reparse(table(RICH), { confidence: true });
  expect(first).toMatch(/# parse_confidence = 0\.\d{3}\n# parse_certified = yes\n/);
  expect(first.match(/HeadConfidence=[01]\.\d{3}\|DeprelConfidence=[01]\.\d{3}/g)).toHaveLength(5);
  expect(reparse(first, { confidence: true })).toBe(first);
  expect(reparse(first, { order: 1 })).not.toMatch(/onfidence|certified/);
});

test("any words get a tree whose root alone is labelled root", () => {
  const forms = fc.array(fc.string({ unit: "binary" }), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(forms, fc.constantFrom({ order: 1 }, { order: 2 }, { projective: true }), (words, options) => {
      const [sentence] = parser.annotate([words], options);
      checkTree(sentence);
      expect(sentence.words.filter(({ head, deprel }) => (head === 0) !== (deprel === "root"))).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
  expect(parser.annotate([[]])).toMatchObject([{ words: [] }]);
});

test("composed and decomposed accents parse alike, and keep their spelling", () => {
  const [composed, decomposed] = parser.annotate(
    [
      ["the", "caf\u00e9"],
      ["the", "cafe\u0301"],
    ],
    { confidence: true },
  );
  expect(decomposed.words[1]).toEqual({ ...composed.words[1], form: "cafe\u0301" });
});

// Threads would start by themselves only for a long input, so these parsers are handed theirs.
const pool = startThreads(nodeHost, 3);
afterAll(pool.close);

describe.each(["compact", "biaffine"])("%s parses a sentence the same", (preset) => {
  const sentences = toyTreebank(120, 5);
  test.each([
    { backend: "native", precision: "int8" },
    { backend: "native", precision: "fp32" },
    { backend: "wasm", precision: "int8" },
  ])("alone, in a batch and on any number of threads: %j", async ({ backend, precision }) => {
    const model = await openModel(nodeHost, models[preset], {
      backend: backend === "native" ? "auto" : backend,
      precision,
    });
    const threads = { ...pool, run: vi.fn(pool.run) };
    const own = parserOf(createPipeline(nodeHost, onlyModel(model), { threads }));
    // Confidences are compared to the last bit, so this sees far smaller differences than the trees would.
    const options = { confidence: true, set: { "pruner.maxHeads": 2, "ad3.maxIterations": 3, "ad3.maxBranches": 0 } };
    const text = (parsed) => parsed.map((sentence) => JSON.stringify(sentence));
    const together = text(own.annotate(sentences, options));
    expect(text(sentences.slice(0, 40).flatMap((sentence) => own.annotate([sentence], options)))).toEqual(
      together.slice(0, 40),
    );
    const streams = [0, 40, 80].map((first) => collect(own.parseStream(sentences.slice(first, first + 40), options)));
    expect(text((await Promise.all(streams)).flat())).toEqual(together);
    expect(threads.run.mock.calls.length).toBeGreaterThanOrEqual(3);
  });
});

test("a stream answers without waiting for more, and gives what came before a fault", async () => {
  let answered = (_) => {};
  const answer = new Promise((resolve) => {
    answered = resolve;
  });
  async function* source() {
    yield ["first"];
    await answer;
    yield ["second"];
    throw new Error("broken source");
  }
  const forms = [];
  await expect(async () => {
    for await (const { words } of parser.parseStream(source())) answered(forms.push(words[0].form));
  }).rejects.toThrow("broken source");
  expect(forms).toEqual(["first", "second"]);
});

test("an endless stream is read only a little ahead, and stops on a signal", async () => {
  let [read, seen] = [0, 0];
  function* endless() {
    for (; ; read++) yield ["the", "ferry", "passes"];
  }
  const stop = new AbortController();
  await expect(async () => {
    for await (const _ of parser.parseStream(endless(), { threads: 1, order: 1, signal: stop.signal }))
      if (++seen === 2000) stop.abort();
  }).rejects.toMatchObject({ name: "AbortError" });
  expect(read).toBeLessThan(seen + 5000);
});

test("a worker's complaint arrives as the same error", async () => {
  const twoRoots = given("1 | a | _ | _ | _ | _ | _ | root | _ | _\n2 | b | _ | _ | _ | _ | _ | root | _ | _");
  const { own, jobs } = await watchedParser(models.compact);
  const stream = own.parseStream([...toyTreebank(900), ...twoRoots], { keep: ["deprel"], order: 1, threads: 2 });
  await expect(collect(stream)).rejects.toMatchObject({
    name: "RootwardError",
    message: expect.stringMatching(/^given\.conllu:1/),
  });
  expect(jobs.failed).toBe(1);
  await own.close();
});

test.each([
  [["a", "sentence"], {}, /as a Sentence or as its words/],
  [[Array(1501).fill("a")], {}, /1501 words, and the limit is 1500/],
  [[], { confidense: true }, /no option confidense\. Did you mean confidence/],
  [[], { keep: ["pos"] }, /option keep.* cannot be "pos"/],
  [[], { order: 2, projective: true }, /first order/],
  [[], { set: { "encoder.size": 3 } }, /fixed in training/],
  [[], { set: { "pruner.maxHeads": 0 } }, /cannot be 0/],
])("wrong use %# is explained", (sentences, options, message) => {
  expect(() => parser.annotate(sentences, options)).toThrow(message);
});
