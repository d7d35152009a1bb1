// Reads a checkpoint in the layout of Hugging Face `transformers` as the parameters of our network.
import type { Safetensors } from "../../formats/safetensors.ts";
import type { ParameterSpec } from "../../nn/parameters.ts";
import { type Architecture, damagedTransformer } from "./architecture.ts";

const SUBWORD_TABLE = "embeddings.word_embeddings.weight";

/** The checkpoint's modules behind each of a layer's. Several are stacked, so that one product does for all. */
const LAYER_MODULES: Record<string, readonly string[]> = {
  "attention.input": ["attention.self.query", "attention.self.key", "attention.self.value"],
  "attention.output": ["attention.output.dense"],
  "attention.norm": ["attention.output.LayerNorm"],
  "feedForward.input": ["intermediate.dense"],
  "feedForward.output": ["output.dense"],
  "feedForward.norm": ["output.LayerNorm"],
};

/** The names in a checkpoint of the tensors that make up one of our parameters. */
export function pretrainedNames(name: string): string[] {
  if (name === "subwords") return [SUBWORD_TABLE];
  if (name === "positions") return ["embeddings.position_embeddings.weight"];
  const path = name.split(".");
  const leaf = path.pop() === "bias" ? "bias" : "weight";
  if (path[0] === "norm") return [`embeddings.LayerNorm.${leaf}`];
  const [, depth, ...module] = path;
  return LAYER_MODULES[module.join(".")].map((theirs) => `encoder.layer.${depth}.${theirs}.${leaf}`);
}

/** Reads a parameter that `createTransformer` asks for. Of the table of subwords it can also read a single `row`. */
export type PretrainedValues = (spec: ParameterSpec & { row?: number }) => Float32Array;

export function pretrainedValues(
  file: Pick<Safetensors, "tensors" | "floats">,
  { positions, size }: Architecture,
  name: string,
): PretrainedValues {
  // A checkpoint with a task's head keeps the encoder under a prefix, such as `bert.` or `roberta.`.
  const prefix = [...file.tensors.keys()].find((key) => key.endsWith(SUBWORD_TABLE))?.slice(0, -SUBWORD_TABLE.length);

  function read(wanted: string, fits: (rows: number, cols: number) => boolean, row?: number): Float32Array {
    const older = wanted.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
    const key = [wanted, older].map((each) => `${prefix}${each}`).find((each) => file.tensors.has(each));
    if (key === undefined) throw damagedTransformer(name, `it lacks the tensor ${wanted}`);
    const shape = file.tensors.get(key)?.shape ?? [];
    const [rows, cols] = shape.length === 1 ? [1, shape[0]] : shape;
    if (shape.length <= 2 && fits(rows, cols)) return file.floats(key, row);
    throw damagedTransformer(name, `the tensor ${key} is ${shape.join(" × ")}, which does not fit config.json`);
  }

  /** A sentence is all of the first segment, so that segment's vector is added to every position's, once for all. */
  function readPositions(key: string): Float32Array {
    const table = read(key, (rows, cols) => rows >= positions && cols === size);
    const segments = read("embeddings.token_type_embeddings.weight", (rows, cols) => rows >= 1 && cols === size);
    // The rows that RoBERTa never uses come first.
    return table.subarray(-positions * size).map((value, index) => value + segments[index % size]);
  }

  return (spec) => {
    const keys = pretrainedNames(spec.name);
    if (spec.name === "positions") return readPositions(keys[0]);
    const [height, width] =
      spec.kind === "weights" ? [spec.rows / keys.length, spec.cols] : [spec.rows, spec.cols / keys.length];
    const parts = keys.map((key) => read(key, (rows, cols) => rows === height && cols === width, spec.row));
    if (parts.length === 1) return parts[0];
    const stacked = new Float32Array(spec.rows * spec.cols);
    for (const [index, part] of parts.entries()) stacked.set(part, index * part.length);
    return stacked;
  };
}
