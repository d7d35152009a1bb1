// Word vectors from a transformer. The student learns which few of their directions it needs, and keeps only those.
import { parameterSpecsOf } from "../../src/models/families.ts";
import { VECTORS } from "../../src/models/network.ts";
import { TRANSFORMER_SCOPE } from "../../src/models/transformer/definition.ts";
import { loadSplitter } from "../../src/models/transformer/subwords.ts";
import { createTransformer } from "../../src/models/transformer/transformer.ts";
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

/** Stores each vector as its projection, and makes the projection the identity. The model computes what it did. */
export async function foldVectors(from: string, to: string): Promise<void> {
  const source = await host.openModel(from);
  const model = readModel(source);
  const specs = parameterSpecsOf(model.definition);
  const [table, projection] = [VECTORS.table, PROJECTION].map(
    (end) => specs.filter(({ name }) => name.endsWith(end))[0],
  );
  const [vectors, weights, { rows: size, cols: wide }] = [model.floats(table), model.floats(projection), projection];
  const projected = new Float32Array(table.rows * size).map((_, at) => {
    const [word, output] = [Math.floor(at / size) * wide, (at % size) * wide];
    let sum = 0;
    for (let column = 0; column < wide; column++) sum += vectors[word + column] * weights[output + column];
    return sum;
  });
  const identity = new Float32Array(size * size).map((_, at) => Number(at % (size + 1) === 0));
  const own = { [table.name]: projected, [projection.name]: identity };
  const definition = { ...model.definition, vectorSize: size };
  await host.writeFile(
    to,
    encodeModel({ ...model, definition, floats: (spec) => own[spec.name] ?? model.floats(spec) }, "fp32"),
  );
  source.close();
}
