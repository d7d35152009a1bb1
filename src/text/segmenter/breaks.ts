// Where sentences end: a small BiLSTM over the tokens of a paragraph scores the gap after each.
import * as z from "zod";
import { layerCount, probability, size } from "../../document/setting-types.ts";
import { memoized } from "../../document/strings.ts";
import { createLinear } from "../../nn/linear.ts";
import { createLstm } from "../../nn/lstm.ts";
import { indexOf, type Matrix } from "../../nn/matrix.ts";
import { addTo, dropout, gatherRows } from "../../nn/operations.ts";
import { normal, type Parameters, within } from "../../nn/parameters.ts";
import { arrangeSequences } from "../../nn/sequences.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import { frequent, lookupIn } from "../forms/vocabulary.ts";
import type { FeatureFinder } from "./token-features.ts";

export const breakSettings = z.object({ size: size(48), layers: layerCount(2), dropout: probability(0.2) });
type BreakSettings = z.infer<typeof breakSettings>;

/** Tokens in their plain spelling, and whether white space follows each. */
export interface TokenRun {
  forms: readonly string[];
  spaced: readonly boolean[];
}

/** Gives an empty form beyond either end. V8 would throw away the compiled code of a function that read there. */
export const formAt = (forms: readonly string[], token: number): string =>
  token >= 0 && token < forms.length ? forms[token] : "";

/** A run of tokens, each as the rows of its features. */
export interface FeatureRun {
  types: readonly { readonly featureRows: readonly number[] }[];
  spaced: readonly boolean[];
}

export interface BreakNetwork {
  /** A feature that has no vector has the row −1. */
  featureRowsOf(form: string): readonly number[];
  /** `ends` says of each token whether it ends a sentence, or null if that is unknown. Adds the gradient. */
  loss(tape: Tape, runs: readonly (TokenRun & { ends: readonly (boolean | null)[] })[]): number;
  /** Returns the log odds that a sentence ends at each token. */
  predict(tape: Tape, runs: readonly FeatureRun[]): Float32Array[];
}

/** A longer run is read in windows of this many tokens, each with CONTEXT more on both sides. */
export const WINDOW = 96;
const CONTEXT = 16;
const BATCH_TOKENS = 2000;
/** How often training hides a token's own word, so that the rest of its features can stand in for an unknown one. */
const WORD_DROPOUT = 0.1;
const [GLUED, SPACED, RESERVED] = [0, 1, 2];

export function collectFeatures(runs: readonly TokenRun[], featuresOf: FeatureFinder): string[] {
  const remembered = memoized(featuresOf, 200_000);
  function* all(): Iterable<string> {
    for (const { forms } of runs) for (const form of forms) yield* remembered(form);
  }
  return frequent(all(), 2);
}

export function createBreakNetwork(
  parameters: Parameters,
  settings: BreakSettings,
  features: readonly string[],
  featuresOf: FeatureFinder,
): BreakNetwork {
  const { size, layers, dropout: rate } = settings;
  const table = parameters.table("features", RESERVED + features.length, size, normal(0.1));
  const stack = Array.from({ length: layers }, (_, depth) => {
    const options = { inputs: depth === 0 ? size : 2 * size, size, bidirectional: true, recurrentDropout: 0 };
    return createLstm(within(parameters, `lstm.${depth}`), options);
  });
  const classify = createLinear(within(parameters, "output"), layers > 0 ? 2 * size : size, 2);
  const placeOf = lookupIn(features);

  function rowOf(feature: string): number {
    const place = placeOf(feature);
    return place < 0 ? -1 : RESERVED + place;
  }
  const featureRowsOf = (form: string): number[] => featuresOf(form).map(rowOf);
  const typeOf = memoized((form) => ({ featureRows: featureRowsOf(form) }));

  /** Gives a row of scores for each token, run after run. */
  function score(tape: Tape, runs: readonly FeatureRun[]): Tensor {
    const sequences = arrangeSequences(runs.map(({ types }) => types.length));
    const columns = columnsOf(runs, sequences.toSequenceOrder, typeOf("").featureRows.length);
    if (tape.random)
      for (const row of sequences.toSequenceOrder) if (tape.random.uniform() < WORD_DROPOUT) columns[0][row] = -1;
    const input = columns.map((rows) => gatherRows(tape, table, rows)).reduce((sum, other) => addTo(tape, sum, other));
    const states = stack.reduce((x, lstm) => lstm(tape, dropout(tape, x, rate), sequences), input);
    return gatherRows(tape, classify(tape, dropout(tape, states, rate)), sequences.toSequenceOrder);
  }

  return {
    featureRowsOf,

    loss(tape, runs) {
      // The end of a run is known without asking.
      const targets = runs.flatMap(({ ends }) =>
        ends.map((end, token) => (token + 1 < ends.length && end !== null ? Number(end) : -1)),
      );
      const described = runs.map(({ forms, spaced }) => ({ types: forms.map(typeOf), spaced }));
      return crossEntropy(tape, score(tape, described), Int32Array.from(targets));
    },

    predict(tape, runs) {
      const odds = runs.map(({ types }) => new Float32Array(types.length));
      const windows = runs.flatMap((run, index) => windowsOf(run, odds[index]));
      // With windows of a length together, every step of the LSTM has many rows.
      windows.sort((a, b) => a.types.length - b.types.length);
      for (let next = 0; next < windows.length; ) {
        const batch: Window[] = [];
        for (let tokens = 0; next < windows.length && tokens < BATCH_TOKENS; next++) {
          tokens += windows[next].types.length;
          batch.push(windows[next]);
        }
        tape.arena.scoped(() => keepOdds(batch, score(tape, batch).value));
      }
      return odds;
    },
  };
}

/**
 * Gives the tokens' rows for each of their `count` features, and then for the white space after them. The tokens of all
 * the runs, in turn, go to the `places`.
 */
function columnsOf(runs: readonly FeatureRun[], places: Int32Array, count: number): Int32Array[] {
  const columns = Array.from({ length: count + 1 }, () => new Int32Array(places.length));
  for (let run = 0, item = 0; run < runs.length; run++) {
    const { types, spaced } = runs[run];
    for (let token = 0; token < types.length; token++) {
      const place = places[item++];
      const { featureRows } = types[token];
      for (let feature = 0; feature < count; feature++) columns[feature][place] = featureRows[feature];
      columns[count][place] = spaced[token] ? SPACED : GLUED;
    }
  }
  return columns;
}

function keepOdds(windows: readonly Window[], scores: Matrix): void {
  for (let window = 0, row = 0; window < windows.length; row += windows[window++].types.length) {
    const { skipped, kept } = windows[window];
    for (let token = 0; token < kept.length; token++) {
      const at = indexOf(scores, row + skipped + token, 0);
      kept[token] = scores.values[at + 1] - scores.values[at];
    }
  }
}

/** The scores of a window's tokens, after the first `skipped`, go to `kept`. */
interface Window extends FeatureRun {
  skipped: number;
  kept: Float32Array;
}

function windowsOf({ types, spaced }: FeatureRun, odds: Float32Array): Window[] {
  const windows: Window[] = [];
  for (let start = 0; start < types.length; ) {
    const end = types.length - start <= WINDOW + CONTEXT ? types.length : start + WINDOW;
    const [from, to] = [Math.max(0, start - CONTEXT), end + CONTEXT];
    windows.push({
      types: types.slice(from, to),
      spaced: spaced.slice(from, to),
      skipped: start - from,
      kept: odds.subarray(start, end),
    });
    start = end;
  }
  return windows;
}
