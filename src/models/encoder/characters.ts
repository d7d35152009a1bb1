// A vector for each word from its spelling.
import * as z from "zod";
import { group, probability, size } from "../../document/setting-types.ts";
import { Activation } from "../../nn/kernels.ts";
import { createLinear } from "../../nn/linear.ts";
import { createLstm } from "../../nn/lstm.ts";
import { reshaped } from "../../nn/matrix.ts";
import { activate, dropout, gatherRows, maxPool, scaleRows, sumRows } from "../../nn/operations.ts";
import { all, normal, type Parameters, within } from "../../nn/parameters.ts";
import { onceInBatch } from "../../nn/row-cache.ts";
import { arrangeSequences } from "../../nn/sequences.ts";
import { type Tape, type Tensor, view } from "../../nn/tape.ts";
import { lookupIn } from "../../text/forms/vocabulary.ts";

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
  const placeOf = lookupIn(characters);

  function spell(form: string | null): number[] {
    if (form === null) return [ROOT];
    const rows: number[] = [];
    for (const character of form) {
      const place = placeOf(character);
      rows.push(place < 0 ? UNKNOWN : RESERVED + place);
    }
    // The ends of an overlong word say the most about it.
    if (rows.length > settings.limit) rows.splice(settings.limit >> 1, rows.length - settings.limit);
    return rows.length > 0 ? rows : [UNKNOWN];
  }

  const encode: CharacterEncoder = (tape, forms) =>
    project(tape, dropout(tape, pool(tape, forms.map(spell)), settings.dropout));

  const encodeOnce = onceInBatch(encode);
  // Fonseca & Martins (2020) draw fresh dropout masks for every occurrence of a word, so their LSTM cannot share work.
  return (tape, forms) => (tape.training && settings.encoder === "lstm" ? encode : encodeOnce)(tape, forms);
}

/** Filters over every window of `width` characters, the word's edges included, each at its strongest. */
function createConvolutionPooler(parameters: Parameters, settings: CharacterSettings, table: Tensor): Pooler {
  const { width, embeddingSize, hiddenSize } = settings;
  const filters = createLinear(within(parameters, "filters"), width * embeddingSize, hiddenSize);
  // A word's first window ends at its second character, and its last one begins at the last but one.
  const padding = Math.max(0, width - 2);
  return (tape, spellings) => {
    const starts = new Int32Array(spellings.length + 1);
    for (const [word, { length }] of spellings.entries()) {
      starts[word + 1] = starts[word] + Math.max(1, length + 2 * padding - width + 1);
    }
    const windows = new Int32Array(starts[spellings.length] * width);
    for (const [word, rows] of spellings.entries()) {
      for (let window = starts[word]; window < starts[word + 1]; window++) {
        for (let slot = 0; slot < width; slot++) {
          const at = window - starts[word] + slot - padding;
          windows[window * width + slot] = at < 0 ? BEFORE : at < rows.length ? rows[at] : AFTER;
        }
      }
    }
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
