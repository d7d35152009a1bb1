// A vector for each word from its spelling.
import * as z from "zod";
import { group, probability, size } from "../../document/setting-types.ts";
import { Activation } from "../../nn/kernels.ts";
import { createLinear } from "../../nn/linear.ts";
import { createLstm } from "../../nn/lstm.ts";
import { reshaped } from "../../nn/matrix.ts";
import { activate, dropout, gatherRows, inRowBlocks, maxPool, scaleRows, sumRows } from "../../nn/operations.ts";
import { all, normal, type Parameters, within } from "../../nn/parameters.ts";
import { onceInBatch } from "../../nn/row-cache.ts";
import { arrangeSequences } from "../../nn/sequences.ts";
import { type Tape, type Tensor, view } from "../../nn/tape.ts";
import { lazily } from "../../text/forms/memo.ts";

export const characterSettings = group({
  encoder: z.enum(["convolution", "lstm"]).default("convolution"),
  embeddingSize: size(48),
  hiddenSize: size(256),
  size: size(128),
  width: z.int().min(1).max(16).default(4),
  limit: size(32),
  minCount: size(2),
  dropout: probability(0.1),
});
type CharacterSettings = z.infer<typeof characterSettings>;

/** A form, or null for the root, to a row each. */
type CharacterEncoder = (tape: Tape, forms: readonly (string | null)[]) => Tensor;
/** The rows of the embedding table that spell each form, to a row each. */
type Pooler = (tape: Tape, spellings: readonly number[][]) => Tensor;

const [UNKNOWN, ROOT, BEFORE, AFTER, RESERVED] = [0, 1, 2, 3, 4];

export function createCharacterEncoder(
  parameters: Parameters,
  settings: CharacterSettings,
  characters: readonly string[],
): CharacterEncoder {
  const table = parameters.table("table", RESERVED + characters.length, settings.embeddingSize, normal(1));
  const pool = (settings.encoder === "lstm" ? createLstmPooler : createConvolutionPooler)(parameters, settings, table);
  const project = createLinear(within(parameters, "projection"), settings.hiddenSize, settings.size, { bias: null });
  const alphabet = lazily(() => alphabetOf(characters));

  const encode: CharacterEncoder = (tape, forms) =>
    inRowBlocks(tape, forms.length, settings.size, (first, count) => {
      const spellings = Array.from(forms.slice(first, first + count), (form) =>
        spell(form, alphabet(), settings.limit),
      );
      return project(tape, dropout(tape, pool(tape, spellings), settings.dropout));
    });

  // In parsing the forms come without repeats. Fonseca & Martins (2020) draw fresh dropout masks for every occurrence of
  // a word, so their LSTM cannot share work in training either.
  const encodeOnce = onceInBatch(encode);
  return (tape, forms) => (tape.training && settings.encoder !== "lstm" ? encodeOnce : encode)(tape, forms);
}

/** Gives the row of each code point up to the last known one. */
function alphabetOf(characters: readonly string[]): Int32Array {
  const points = characters.map((own) => own.codePointAt(0) ?? 0);
  const alphabet = new Int32Array(1 + points.reduce((a, b) => Math.max(a, b), 0)).fill(UNKNOWN);
  for (const [place, point] of points.entries()) alphabet[point] = RESERVED + place;
  return alphabet;
}

/** The rows of the embedding table that spell a form. */
function spell(form: string | null, alphabet: Int32Array, limit: number): number[] {
  if (!form) return [form === null ? ROOT : UNKNOWN];
  const rows: number[] = [];
  for (let at = 0; at < form.length; at++) {
    const point = form.codePointAt(at) as number;
    rows.push(point < alphabet.length ? alphabet[point] : UNKNOWN);
    if (point > 0xffff) at++;
  }
  // The ends of an overlong word say the most about it.
  if (rows.length > limit) rows.splice(limit >> 1, rows.length - limit);
  return rows;
}

/** The first window of a word ends at its second character, and the last one begins at its last but one. */
const firstWindow = (width: number): number => Math.min(0, 2 - width);
const windowCount = (length: number, width: number): number => Math.max(1, length - 2 * firstWindow(width) - width + 1);

/** Writes the `width` rows of each window of a word, whose windows are those from `first` up to `end`. */
function writeWindows(windows: Int32Array, first: number, end: number, rows: readonly number[], width: number): void {
  for (let next = first * width, start = firstWindow(width); next < end * width; start++) {
    for (let at = start; at < start + width; at++)
      windows[next++] = at < 0 ? BEFORE : at < rows.length ? rows[at] : AFTER;
  }
}

/** Filters over every window of `width` characters, the word's edges included, each at its strongest. */
function createConvolutionPooler(parameters: Parameters, settings: CharacterSettings, table: Tensor): Pooler {
  const { width, embeddingSize, hiddenSize } = settings;
  const filters = createLinear(within(parameters, "filters"), width * embeddingSize, hiddenSize);
  return (tape, spellings) => {
    const starts = new Int32Array(spellings.length + 1);
    for (let word = 0; word < spellings.length; word++)
      starts[word + 1] = starts[word] + windowCount(spellings[word].length, width);
    const windows = new Int32Array(width * starts[spellings.length]);
    for (let word = 0; word < spellings.length; word++)
      writeWindows(windows, starts[word], starts[word + 1], spellings[word], width);
    const embedded = dropout(tape, gatherRows(tape, table, windows), settings.dropout);
    const stacked = view(embedded, (matrix) => reshaped(matrix, windows.length / width, width * embeddingSize));
    return activate(tape, maxPool(tape, filters(tape, stacked), starts), Activation.relu);
  };
}

function createLstmPooler(parameters: Parameters, settings: CharacterSettings, table: Tensor): Pooler {
  const { embeddingSize: inputs, hiddenSize: size } = settings;
  const lstm = createLstm(within(parameters, "lstm"), { inputs, size, bidirectional: false, recurrentDropout: 0 });
  const gate = createLinear(within(parameters, "gate"), size, 1, { weights: all(0), bias: null });
  return (tape, spellings) => {
    const words = arrangeSequences(spellings.map(({ length }) => length));
    const rows = spellings.flat();
    const inTimeOrder = words.toTimeOrder.map((item) => rows[item]);
    const embedded = gatherRows(tape, table, inTimeOrder);
    const states = lstm(tape, dropout(tape, embedded, settings.dropout), words);
    // c = Σⱼ σ(a · oⱼ) oⱼ
    const gates = activate(tape, gate(tape, dropout(tape, states, settings.dropout)), Activation.sigmoid);
    return sumRows(tape, scaleRows(tape, states, gates), words.ownersInTimeOrder, words.count);
  };
}
