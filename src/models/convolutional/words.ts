// Word vectors: which forms have one, and how pre-trained ones are fitted and tuned.
import type { WordVectors } from "../../formats/vectors.ts";
import { add, gatherRows } from "../../nn/operations.ts";
import { all, type Parameters } from "../../nn/parameters.ts";
import { principalComponents, project } from "../../nn/principal-components.ts";
import { frequent, lookupIn } from "../../text/forms/vocabulary.ts";
import type { Example } from "../network.ts";
import type { WindowInputs } from "./features.ts";
import { EMBEDDING_VALUES } from "./layers.ts";
import type { ConvolutionalSettings } from "./settings.ts";
import type { Feature } from "./windows.ts";

const normalised = (form: string): string => form.toLowerCase().replace(/\p{Nd}/gu, "9");

/** Averages the vectors of forms that normalise alike, and brings them to the configured size and length. */
export function fitVectors(
  given: WordVectors,
  { words: { size }, vectors: { length } }: ConvolutionalSettings,
  notify: (message: string) => void,
): WordVectors {
  const vectors = reduced(mergeForms(given), size, notify);
  // SGD's steps grow with the square of the input's length, so at the paper's rate long vectors make it diverge.
  const present = Math.sqrt(vectors.values.reduce((sum, value) => sum + value * value, 0) / vectors.words.length);
  if (length === null || present === 0) return vectors;
  return { ...vectors, values: vectors.values.map((value) => (value * length) / present) };
}

function reduced(vectors: WordVectors, size: number, notify: (message: string) => void): WordVectors {
  if (vectors.dimension <= size) return vectors;
  const components = principalComponents(vectors.values, vectors.dimension);
  const varianceOf = (count: number): number => components.variances.slice(0, count).reduce((a, b) => a + b);
  const kept = 100 * (varianceOf(size) / varianceOf(vectors.dimension) || 1);
  notify(
    `Reduced the vectors from ${vectors.dimension} to ${size} dimensions, which keep ${kept.toFixed(1)}% of their variance.`,
  );
  return { words: vectors.words, dimension: size, values: project(vectors.values, components, size) };
}

function mergeForms({ words, dimension, values }: WordVectors): WordVectors {
  const forms = words.map(normalised);
  const distinct = [...new Set(forms)];
  const rowOf = lookupIn(distinct);
  const means = new Float32Array(distinct.length * dimension);
  const counts = new Int32Array(distinct.length);
  for (const [entry, form] of forms.entries()) {
    const row = rowOf(form);
    counts[row]++;
    for (let i = 0; i < dimension; i++) {
      means[row * dimension + i] += (values[entry * dimension + i] - means[row * dimension + i]) / counts[row];
    }
  }
  return { words: distinct, dimension, values: means };
}

/** The forms whose vectors training changes. */
export function collectWords(examples: readonly Example[], minCount: number, vectors: WordVectors | null): string[] {
  const forms = examples.flatMap((example) => example.forms.map(normalised));
  if (!vectors) return frequent(forms, minCount);
  const rowOf = lookupIn(vectors.words);
  return frequent(forms).filter((form) => rowOf(form) >= 0);
}

const [LEFT, RIGHT, RARE, RESERVED] = [0, 1, 2, 3];

/**
 * A fine-tuned vector is kept as the pre-trained one plus what training has added to it. So the three networks share
 * the one large table, and each has rows of its own only for the words of the treebank.
 */
export function createWordFeature(
  parameters: Parameters,
  { words, pretrained }: WindowInputs,
  ownSize: number,
): Feature {
  const size = pretrained?.size ?? ownSize;
  const reserved = parameters.table("words.reserved", RESERVED, size, EMBEDDING_VALUES);
  const learnt = parameters.table("words.table", words.length, size, pretrained ? all(0) : EMBEDDING_VALUES, {
    sparse: true,
  });
  const sources = [{ table: learnt, rowOf: lookupIn(words) }];
  if (pretrained) sources.push(pretrained);
  return {
    size,
    embed(tape, examples) {
      const forms = [null, null, ...examples.flatMap((example) => example.forms.map(normalised))];
      const rows = sources.map(({ rowOf }) => Int32Array.from(forms.map(rowOf)));
      const others = rows[rows.length - 1].map((row) => (row < 0 ? RARE : -1));
      others.set([LEFT, RIGHT]);
      return sources.reduce(
        (sum, { table }, source) => add(tape, sum, gatherRows(tape, table, rows[source])),
        gatherRows(tape, reserved, others),
      );
    },
  };
}
