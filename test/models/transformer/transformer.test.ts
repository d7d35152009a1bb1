// test/oracle/transformer.test.ts compares the network itself with Python's.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTransformer } from "../../../src/models/transformer/transformer.ts";
import { arrangeWindows } from "../../../src/models/transformer/windows.ts";
import { Precision } from "../../../src/nn/kernels.ts";
import { all, frozen } from "../../../src/nn/parameters.ts";
import { backends } from "../../nn/backends.ts";
import { checkGradients } from "../../nn/gradient-check.ts";
import { referenceKernels } from "../../nn/reference-kernels.ts";
import { frozenTransformer, openCheckpoint, relativeError, tinyCheckpoint, VOCABULARY } from "./tiny-checkpoint.ts";

const tiny = openCheckpoint(tinyCheckpoint());
const split = await tiny.loadSplitter();
const sentences = [
  "the gulls follow the old ferry .",
  "noon",
  "a quayside café ".repeat(30).trim(),
  "see New York",
].map((text) => split(text.split(" ")));
const vectorsOf = (options) => frozenTransformer(openCheckpoint(tinyCheckpoint(options)), backends[0][1])(sentences);

test("each word is split on its own, and one with no subwords is unknown", () => {
  const { ids, firsts } = split(["gulls", "\u200b", "a b", "€", "__proto__"]);
  expect(Array.from(ids, (id) => VOCABULARY[id]).join(" ")).toBe(
    "[CLS] gull ##s [UNK] a b [UNK] _ _ p ##r ##o ##t ##o _ _ [SEP]",
  );
  expect([...firsts]).toEqual([0, 1, 3, 4, 6, 7]);
});

describe("windows", () => {
  /** Each subword's id is its place. */
  const numbered = (length, firsts) => ({
    ids: Int32Array.from({ length }, (_, i) => i),
    firsts: Int32Array.from(firsts),
  });

  test("are the paper's at a width of 512", () => {
    const { lengths, positions, wordRows } = arrangeWindows([numbered(1000, [0, 383, 384, 639, 640, 998])], 512);
    expect(lengths).toEqual([512, 512, 488]);
    expect(Array.from(wordRows, (row) => positions[row])).toEqual([0, 383, 128, 383, 128, 486]);
    expect(arrangeWindows([numbered(512, [0, 510])], 512).lengths).toEqual([512]);
  });

  test("give every word its own first subword, whatever the width", () => {
    const wordLengths = fc.array(fc.array(fc.integer({ min: 1, max: 25 })));
    const property = fc.property(wordLengths, fc.integer({ min: 4, max: 20 }), (batch, width) => {
      const all = batch.map((lengths) => {
        const starts = [0, 1];
        for (const length of lengths) starts.push(starts.at(-1) + length);
        return numbered(starts.at(-1) + 1, starts.slice(0, -1));
      });
      const { ids, positions, wordRows } = arrangeWindows(all, width);
      expect(Array.from(wordRows, (row) => ids[row])).toEqual(all.flatMap(({ firsts }) => [...firsts]));
      expect(positions.every((position) => position < width)).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe.each(backends)("on %s", (_, kernels) => {
  test("the vectors are the reference's", () => {
    const few = [sentences[0], sentences[3]];
    const exact = frozenTransformer(tiny, referenceKernels)(few);
    expect(relativeError(frozenTransformer(tiny, kernels)(few), exact)).toBeLessThan(1e-5);
  });

  test.each(Object.entries(Precision))("a sentence's vectors do not depend on its batch in %s", (_, precision) => {
    const run = frozenTransformer(openCheckpoint(tinyCheckpoint({ size: 128, layers: 1 })), kernels, precision);
    expect(run(sentences)).toEqual(sentences.flatMap((sentence) => run([sentence])));
  });
});

test("int8 withstands outliers", () => {
  // One dimension is always huge, and the weights ignore it: a plain int8 scale would leave the rest a few steps.
  function edit(tensor) {
    if (tensor.name.endsWith("LayerNorm.bias")) tensor.data[5] = 100;
    if (/(query|key|value|intermediate.dense).weight/.test(tensor.name)) {
      for (let i = 5; i < tensor.data.length; i += 128) tensor.data[i] = 0;
    }
    // It is taken out again before each norm.
    if (tensor.name.endsWith("output.dense.bias")) tensor.data[5] = -100;
    return tensor;
  }
  const checkpoint = openCheckpoint(tinyCheckpoint({ size: 128, edit }));
  const unmarked = (parameters) =>
    checkpoint.build({ ...parameters, weights: (...spec) => parameters.weights(...spec.slice(0, 4)) });
  const run = (build, precision) => frozenTransformer({ ...checkpoint, build }, backends[0][1], precision)(sentences);
  const exact = run(checkpoint.build, Precision.fp32);
  const [rotated, plain] = [checkpoint.build, unmarked].map((build) =>
    relativeError(run(build, Precision.int8), exact),
  );
  expect(rotated).toBeLessThan(plain / 2);
});

test("gradients match finite differences, through dropout and windows", () => {
  const architecture = { ...tiny.architecture, size: 4, innerSize: 6, positions: 8, attentionDropout: 0.3 };
  checkGradients(
    (parameters) => {
      const transform = createTransformer(parameters, architecture, 4);
      return (tape) => transform(tape, sentences.slice(0, 2));
    },
    { samples: 8 },
  );
});

test("the gradients of adapters and shifts match finite differences, through the mean of subwords", () => {
  const architecture = { ...tiny.architecture, size: 4, innerSize: 6, positions: 8 };
  checkGradients(
    (parameters) => {
      const adapters = { parameters, rank: 2 };
      const transform = createTransformer(frozen(parameters), architecture, 4, { pooling: "mean", adapters });
      const shifts = parameters.table("shifts", 2, 4, all(0));
      return (tape) => transform(tape, sentences.slice(0, 2), shifts);
    },
    { samples: 4 },
  );
});

describe("a checkpoint", () => {
  test("may have a prefix and the older names of norms", () => {
    const older = (name) =>
      name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
    expect(vectorsOf({ edit: (tensor) => ({ ...tensor, name: `model.bert.${older(tensor.name)}` }) })).toEqual(
      vectorsOf(),
    );
  });

  test("of RoBERTa's kind skips the positions up to the padding's id", () => {
    const shifted = ({ data, ...tensor }) =>
      tensor.name.includes("position")
        ? { ...tensor, shape: [34, 16], data: Float32Array.of(...new Array(32).fill(9), ...data) }
        : { ...tensor, data };
    const config = { model_type: "roberta", pad_token_id: 1, max_position_embeddings: 34 };
    expect(vectorsOf({ config, edit: shifted })).toEqual(vectorsOf());
  });

  test.each([
    [{ config: { model_type: "gpt2" } }, 'has model_type "gpt2", which is not supported'],
    [{ config: { hidden_act: "relu" } }, 'has hidden_act "relu"'],
    [{ config: { position_embedding_type: "relative_key" } }, "position_embedding_type"],
    [{ config: { hidden_size: undefined } }, "config.json cannot be used (hidden_size"],
    [{ config: { num_attention_heads: 3 } }, "multiple of the number of heads"],
    [{ config: { intermediate_size: 8 } }, "intermediate.dense.weight is 32 × 16, which does not fit"],
    [{ config: { num_hidden_layers: 3 } }, "lacks the tensor encoder.layer.2.attention.self.query.weight"],
    [{ edit: (tensor) => !tensor.name.includes("word_") && tensor }, "lacks the tensor embeddings.word_embeddings"],
  ])("is refused with a reason: %j", (options, message) => {
    expect(() => vectorsOf(options)).toThrow(message);
  });

  test("is refused if its JSON is broken", async () => {
    expect(() => openCheckpoint({ ...tinyCheckpoint(), "config.json": "<html>" })).toThrow("it is not JSON");
    const broken = openCheckpoint({ ...tinyCheckpoint(), "tokenizer.json": "{}" });
    await expect(broken.loadSplitter()).rejects.toThrow("its tokenizer.json cannot be read");
  });
});
