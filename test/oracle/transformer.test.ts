// Subwords, vectors and gradients against Hugging Face `transformers`. The first run downloads 2.3 GB of checkpoints.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { bytesSource, openSafetensors } from "../../src/formats/safetensors.ts";
import { pretrainedNames } from "../../src/models/transformer/pretrained.ts";
import { createTransformer } from "../../src/models/transformer/transformer.ts";
import { Arena } from "../../src/nn/arena.ts";
import { Precision } from "../../src/nn/kernels.ts";
import { elementsOf } from "../../src/nn/matrix.ts";
import { all, declareParameters, frozen, loadParameters, parametersFrom } from "../../src/nn/parameters.ts";
import { Random } from "../../src/nn/random.ts";
import { Tape } from "../../src/nn/tape.ts";
import { createTrainable, forTraining, packForTraining, startFrom } from "../../src/nn/trainable.ts";
import { findTransformer } from "../../src/node/hub/transformers.ts";
import { loadKernels } from "../../src/node/kernels.ts";
import { readSentences } from "../../src/node/read-files.ts";
import { filesIn, frozenTransformer, openCheckpoint, relativeError } from "../models/transformer/tiny-checkpoint.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

const PRETRAINED = {
  bert: "google-bert/bert-base-multilingual-cased",
  roberta: "FacebookAI/roberta-base",
  "xlm-roberta": "FacebookAI/xlm-roberta-base",
};
/** Each reads 16 subwords at once. */
const TINY = {
  "BERT in F32": ["bert", "float32", 16],
  "RoBERTa in F16": ["roberta", "float16", 18],
  "XLM-R in BF16": ["xlm-roberta", "bfloat16", 18],
};
const TREEBANKS = ["en_ewt", "hu_szeged", "ko_gsd", "tr_imst"].map((name) => `ud-2.3/${name}/dev.conllu.gz`);
const AWKWARD = [
  "New York",
  "__proto__",
  "<s>",
  "[SEP]",
  "ﬁn",
  "…",
  "½",
  "👩‍👩‍👧",
  "漢字𠮷野",
  "ＡＢＣ",
  "می‌روم",
  "น้ำ",
  "a".repeat(120),
];

const sentences = [21, 3, 40].map((length) => ({
  ids: Array.from({ length }, (_, i) => 2 + ((7 * i + length) % 28)),
  firsts: Array.from({ length: length - 1 }, (_, i) => i).filter((i) => i % 3 !== 2),
}));

const largestDifference = (ours, theirs) =>
  ours.length === theirs.length ? theirs.reduce((most, value, i) => Math.max(most, Math.abs(value - ours[i])), 0) : NaN;

describe.skipIf(lacks({ data: TREEBANKS, modules: ["torch", "transformers"] }))("Python's transformers", () => {
  const kernels = loadKernels("auto");
  const [folders, toSplit, toRun] = [{}, [AWKWARD], []];
  let out: string;
  const resultsOf = (name) => openSafetensors(bytesSource(readFileSync(join(out, `${name}.safetensors`)), name));

  beforeAll(async () => {
    out = mkdtempSync(join(tmpdir(), "rootward-"));
    for (const treebank of TREEBANKS) {
      const forms = [];
      for await (const { words } of readSentences(dataPath(treebank))) forms.push(words.map(({ form }) => form));
      toSplit.push(...forms.slice(0, 400));
      toRun.push(forms[1].slice(0, 12));
    }
    toRun.push(Array.from({ length: 515 }, (_, i) => ["the", "man", "and", "his", "dog"][i % 5]));
    for (const [family, name] of Object.entries(PRETRAINED)) {
      folders[family] = dirname((await findTransformer(name, {})).config);
    }
    const request = { out, toSplit, toRun, sentences, pretrained: PRETRAINED, tiny: TINY };
    runPython([fileURLToPath(new URL("transformer.py", import.meta.url))], JSON.stringify(request));
  });
  afterAll(() => rmSync(out, { recursive: true }));

  test.each(Object.keys(PRETRAINED))("gives the same subwords and vectors with %s", async (family) => {
    const checkpoint = openCheckpoint(filesIn(folders[family]));
    const split = await checkpoint.loadSplitter();
    const theirIds = JSON.parse(readFileSync(join(out, `${family}.json`), "utf8"));
    for (const [i, forms] of toSplit.entries())
      expect.soft([...split(forms).ids], forms.join(" ")).toEqual(theirIds[i]);

    const exact = frozenTransformer(checkpoint, kernels)(toRun.map(split));
    expect(largestDifference(exact.flat(), resultsOf(family).floats("vectors"))).toBeLessThan(1e-3);
    // Without the rotation, int8 is several times as far off.
    const rounded = frozenTransformer(checkpoint, kernels, Precision.int8)(toRun.slice(0, -1).map(split));
    expect(relativeError(rounded, exact.slice(0, rounded.length))).toBeLessThan(0.04);
  });

  function tinyCheckpoint(name) {
    const read = (file) => readFileSync(join(out, name, file));
    return openCheckpoint({ "config.json": read("config.json"), "model.safetensors": read("model.safetensors") });
  }

  /** Gives the vectors of the sentences, and the trained parameters with the gradients of Σ sin(i) · vectors[i]. */
  function backpropagate(build, values) {
    const specs = declareParameters(build);
    const options = { seed: 1, threads: 1, precision: Precision.fp32, averaged: false };
    const parameters = specs
      .filter(({ initializer }) => initializer)
      .map((spec) => {
        const parameter = createTrainable(kernels, spec, options);
        startFrom(parameter, values(spec));
        packForTraining(kernels, parameter);
        return parameter;
      });
    const fixed = loadParameters(
      kernels,
      specs.filter(({ initializer }) => !initializer),
      values,
      Precision.fp32,
    );
    const trained = parameters.map((each) => [each.name, forTraining(each, 0)]);
    const transform = build(parametersFrom(new Map([...fixed, ...trained])));
    const tape = new Tape(kernels, new Arena(kernels), new Random(1));
    const { value, gradient } = transform(
      tape,
      sentences.map(({ ids, firsts }) => ({ ids: Int32Array.from(ids), firsts: Int32Array.from(firsts) })),
    );
    elementsOf(gradient).set(elementsOf(gradient).map((_, i) => Math.sin(i)));
    tape.backward();
    return { value, parameters };
  }

  test.each(Object.keys(TINY))("gives the same gradients for the adapters of a tiny %s", (name) => {
    const [{ architecture, values }, theirs] = [tinyCheckpoint(name), resultsOf(`${name} adapted`)];
    function build(own) {
      const adapters = { parameters: own, rank: 3 };
      const transform = createTransformer(frozen(own), architecture, 4, { pooling: "mean", adapters });
      const shifts = own.table("shifts", sentences.length, architecture.size, all(0));
      return (tape, batch) => transform(tape, batch, shifts);
    }
    const { value, parameters } = backpropagate(build, (spec) =>
      spec.initializer ? theirs.floats(spec.name) : values(spec),
    );
    expect(largestDifference(elementsOf(value), theirs.floats("vectors"))).toBeLessThan(1e-4);
    expect(parameters).toHaveLength(1 + 8 * architecture.layers);
    for (const { name, gradients } of parameters)
      expect(relativeError([...elementsOf(gradients[0])], [...theirs.floats(`gradient.${name}`)]), name).toBeLessThan(
        1e-4,
      );
  });

  test.each(Object.keys(TINY))("gives the same gradients with a tiny %s", (name) => {
    const { build, values } = tinyCheckpoint(name);
    const { value, parameters } = backpropagate(build, values);
    const theirs = resultsOf(name);
    expect(largestDifference(elementsOf(value), theirs.floats("vectors"))).toBeLessThan(1e-4);
    for (const { name, gradients } of parameters) {
      const ours = [...elementsOf(gradients[0])];
      // RoBERTa has two rows of positions that it never uses.
      const expected = pretrainedNames(name)
        .flatMap((key) => [...theirs.floats(key)])
        .slice(-ours.length);
      expect(relativeError(ours, expected), name).toBeLessThan(1e-4);
    }
  });
});
