// A seeded BERT checkpoint that is small enough to make in every test, and a way to run any checkpoint.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bytesSource, encodeSafetensors, openSafetensors } from "../../../src/formats/safetensors.ts";
import { concatBytes } from "../../../src/io/bytes.ts";
import { readArchitecture } from "../../../src/models/transformer/config.ts";
import { pretrainedValues } from "../../../src/models/transformer/pretrained.ts";
import { loadSplitter } from "../../../src/models/transformer/subwords.ts";
import { createTransformer } from "../../../src/models/transformer/transformer.ts";
import { Arena } from "../../../src/nn/arena.ts";
import { Precision } from "../../../src/nn/kernels.ts";
import { rowOf } from "../../../src/nn/matrix.ts";
import { declareParameters, loadParameters, parametersFrom } from "../../../src/nn/parameters.ts";
import { Random } from "../../../src/nn/random.ts";
import { Tape } from "../../../src/nn/tape.ts";

const MARKERS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"];
const LETTERS = [..."abcdefghijklmnopqrstuvwxyzéNY"];
const WORDS = ["the", "of", "at", "ferry", "gull", "harbour", "old", "grey", "slow", "see", "pass", "follow", ".", "_"];
export const VOCABULARY = [...MARKERS, ...WORDS, ...LETTERS, ...LETTERS.map((letter) => `##${letter}`)];

const tokenizer = {
  added_tokens: MARKERS.map((content, id) => ({ id, content, special: true })),
  normalizer: { type: "BertNormalizer", clean_text: true, lowercase: false },
  pre_tokenizer: { type: "BertPreTokenizer" },
  post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
  decoder: null,
  model: {
    type: "WordPiece",
    unk_token: "[UNK]",
    continuing_subword_prefix: "##",
    vocab: Object.fromEntries(VOCABULARY.map((subword, id) => [subword, id])),
  },
};

/** The checkpoint's files by name. `config` is laid over config.json, and `edit` may change or drop each tensor. */
export function tinyCheckpoint({ size = 16, layers = 2, seed = 1, config = {}, edit = (tensor) => tensor } = {}) {
  const random = new Random("checkpoint", seed);
  const tensors = [];
  function add(name, shape, mean, deviation) {
    const data = Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, () => mean + deviation * random.normal());
    tensors.push({ name, dtype: "F32", shape, data });
  }
  function dense(name, outputs, inputs) {
    add(`${name}.weight`, [outputs, inputs], 0, 0.7 / Math.sqrt(inputs));
    add(`${name}.bias`, [outputs], 0, 0.1);
  }
  function norm(name) {
    add(`${name}.LayerNorm.weight`, [size], 1, 0.1);
    add(`${name}.LayerNorm.bias`, [size], 0, 0.1);
  }
  add("embeddings.word_embeddings.weight", [VOCABULARY.length, size], 0, 1);
  add("embeddings.position_embeddings.weight", [32, size], 0, 0.3);
  add("embeddings.token_type_embeddings.weight", [2, size], 0, 0.3);
  norm("embeddings");
  for (let depth = 0; depth < layers; depth++) {
    const layer = `encoder.layer.${depth}`;
    for (const part of ["self.query", "self.key", "self.value", "output.dense"])
      dense(`${layer}.attention.${part}`, size, size);
    norm(`${layer}.attention.output`);
    dense(`${layer}.intermediate.dense`, 2 * size, size);
    dense(`${layer}.output.dense`, size, 2 * size);
    norm(`${layer}.output`);
  }
  return {
    "config.json": JSON.stringify({
      model_type: "bert",
      vocab_size: VOCABULARY.length,
      max_position_embeddings: 32,
      hidden_size: size,
      intermediate_size: 2 * size,
      num_attention_heads: 2,
      num_hidden_layers: layers,
      ...config,
    }),
    "tokenizer.json": JSON.stringify(tokenizer),
    "model.safetensors": concatBytes([...encodeSafetensors(tensors.map(edit).filter(Boolean), { format: "pt" })]),
  };
}

export const filesIn = (folder) =>
  Object.fromEntries(
    ["config.json", "tokenizer.json", "model.safetensors"].map((name) => [name, readFileSync(join(folder, name))]),
  );

export function openCheckpoint(files) {
  const architecture = readArchitecture(String(files["config.json"]), "tiny");
  return {
    architecture,
    values: pretrainedValues(openSafetensors(bytesSource(files["model.safetensors"], "tiny")), architecture, "tiny"),
    build: (parameters) => createTransformer(parameters, architecture, 4),
    loadSplitter: () => loadSplitter({ architecture, source: { name: "tiny" } }, Buffer.from(files["tokenizer.json"])),
  };
}

/** Returns a function from sentences of subwords to a vector for each root and word. */
export function frozenTransformer({ build, values }, kernels, precision: Precision = Precision.fp32) {
  const transform = build(parametersFrom(loadParameters(kernels, declareParameters(build), values, precision)));
  const tape = new Tape(kernels, new Arena(kernels));
  return (sentences) =>
    tape.arena.scoped(() => {
      const { value } = transform(tape, sentences);
      return Array.from({ length: value.rows }, (_, row) => [...rowOf(value, row)]);
    });
}

export function relativeError(vectors, exact) {
  const [ours, theirs] = [vectors.flat(), exact.flat()];
  const squares = (values) => values.reduce((sum, value) => sum + value * value, 0);
  return Math.sqrt(squares(theirs.map((value, i) => value - ours[i])) / squares(theirs));
}
