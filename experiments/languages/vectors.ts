// Word vectors from a transformer. The student learns which few of their directions it needs, and keeps only those.

import { required } from "../../src/models/components.ts";
import { parameterSpecsOf } from "../../src/models/families.ts";
import { TRANSFORMER_SCOPE } from "../../src/models/transformer/definition.ts";
import { loadSplitter } from "../../src/models/transformer/subwords.ts";
import { createTransformer } from "../../src/models/transformer/transformer.ts";
import { VECTOR_TABLE } from "../../src/models/vectors.ts";
import { Arena } from "../../src/nn/arena.ts";
import { Precision } from "../../src/nn/kernels.ts";
import { elementsOf } from "../../src/nn/matrix.ts";
import { declareParameters, loadParameters, type Parameters, parametersFrom, within } from "../../src/nn/parameters.ts";
import { Tape } from "../../src/nn/tape.ts";
import { nodeTrainingHost as host } from "../../src/node/training-host.ts";
import { encodeModel, readModel } from "../../src/pipeline/model-file.ts";
import { openPretrained } from "../../src/pipeline/pretrained.ts";

/** A few layers put a word together from its pieces. The higher ones are about its neighbours, and it has none here. */
const DEPTH = 4;
const WORDS_AT_ONCE = 500;
const PROJECTION = "vectors.projection.weight";

/** The mean over its subwords of what the transformer makes of each word alone. */
async function vectorsOf(words: readonly string[], transformer: string): Promise<Float32Array[]> {
  const pretrained = await openPretrained(host, await host.findTransformer(transformer, {}));
  const architecture = { ...pretrained.architecture, layers: DEPTH };
  const build = (parameters: Parameters) => createTransformer(within(parameters, TRANSFORMER_SCOPE), architecture, 2);
  const kernels = await host.loadKernels("auto");
  const values = loadParameters(kernels, declareParameters(build), pretrained.floats, Precision.int8);
  pretrained.close();
  const [transform, tape] = [build(parametersFrom(values)), new Tape(kernels, new Arena(kernels))];
  const split = await loadSplitter(pretrained.tokenizer, architecture.subwords, transformer);
  const { size } = architecture;
  const vectors: Float32Array[] = [];
  for (let first = 0; first < words.length; first += WORDS_AT_ONCE) {
    const batch = words.slice(first, first + WORDS_AT_ONCE).map((word) => {
      const { ids } = split([word]);
      // Asks for the row of every subword between the two markers.
      return { ids, firsts: ids.slice(2).map((_, at) => at + 1) };
    });
    tape.arena.scoped(() => {
      const rows = elementsOf(transform(tape, batch).value);
      let next = 0;
      for (const { firsts } of batch) {
        const mean = new Float32Array(size);
        for (let at = 0; at < firsts.length * size; at++) mean[at % size] += rows[next++] / firsts.length;
        vectors.push(mean);
      }
    });
  }
  return vectors;
}

/** A transformer has a few dimensions that are far larger than the rest. */
function standardize(vectors: readonly Float32Array[]): void {
  for (let column = 0; column < vectors[0].length; column++) {
    const mean = vectors.reduce((sum, vector) => sum + vector[column], 0) / vectors.length;
    const variance = vectors.reduce((sum, vector) => sum + (vector[column] - mean) ** 2, 0) / vectors.length;
    for (const vector of vectors) vector[column] = (vector[column] - mean) / Math.sqrt(variance);
  }
}

/** Writes them in word2vec's binary format, under the lower-case forms by which the student looks them up. */
export async function writeVectors(path: string, words: readonly string[], transformer: string): Promise<void> {
  const vectors = await vectorsOf(words, transformer);
  standardize(vectors);
  const entries = words.flatMap((word, at) => [`${word.toLowerCase()} `, new Uint8Array(vectors[at].buffer), "\n"]);
  await host.writeFile(path, [`${words.length} ${vectors[0].length}\n`, ...entries]);
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

const rowsOf = (values: Float32Array, cols: number): Float32Array[] =>
  Array.from({ length: values.length / cols }, (_, row) => values.subarray(row * cols, (row + 1) * cols));
const joined = (rows: readonly Float32Array[]): Float32Array => Float32Array.from(rows.flatMap((row) => [...row]));
const transposed = (rows: readonly Float32Array[]): Float32Array[] =>
  Array.from(rows[0], (_, column) => Float32Array.from(rows, (row) => row[column]));

/** An orthonormal basis of the directions in which the vectors are longest, by orthogonal iteration. */
function mainDirections(vectors: readonly Float32Array[], count: number): Float32Array[] {
  const columns = transposed(vectors);
  const moments = columns.map((own) => Float32Array.from(columns, (other) => dot(own, other) / vectors.length));
  const basis = moments.slice(0, count);
  for (let step = 0; step < 300 * count; step++) {
    let next = Float32Array.from(moments, (row) => dot(row, basis[step % count]));
    for (const earlier of basis.slice(0, step % count)) {
      const along = dot(next, earlier);
      next = next.map((value, at) => value - along * earlier[at]);
    }
    const length = Math.sqrt(dot(next, next));
    basis[step % count] = next.map((value) => value / length);
  }
  return basis;
}

/** Stores each vector as its projection. The model computes what it did, unless only `size` directions are kept. */
export async function foldVectors(from: string, to: string, size?: number): Promise<void> {
  const source = await host.openModel(from);
  const model = readModel(source);
  const specs = parameterSpecsOf(model.definition);
  const [table, projection] = [VECTOR_TABLE, PROJECTION].map(
    (end) => specs.filter(({ name }) => name.endsWith(end))[0],
  );
  const [vectors, weights] = [table, projection].map((spec) => rowsOf(model.floats(spec), spec.cols));
  const times = (rows: readonly Float32Array[], by: readonly Float32Array[]): Float32Array[] =>
    rows.map((row) => Float32Array.from(by, (other) => dot(row, other)));
  const projected = times(vectors, weights);
  const axes = weights.map((_, axis) => Float32Array.from(weights, (_, other) => Number(other === axis)));
  const basis = size ? mainDirections(projected, size) : axes;
  const own = { [table.name]: joined(times(projected, basis)), [projection.name]: joined(transposed(basis)) };
  const definition = { ...model.definition, vectors: { ...required(model.definition, "vectors"), size: basis.length } };
  await host.writeFile(
    to,
    encodeModel({ ...model, definition, floats: (spec) => own[spec.name] ?? model.floats(spec) }, "fp32"),
  );
  source.close();
}
