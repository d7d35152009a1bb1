// Where sentences end: a small BiLSTM over the tokens of a paragraph scores the gap after each.
import * as z from "zod";
import { layerCount, probability, size } from "../../document/setting-types.ts";
import { createLinear } from "../../nn/linear.ts";
import { createLstm } from "../../nn/lstm.ts";
import { indexOf, type Matrix } from "../../nn/matrix.ts";
import { addTo, dropout, gatherRows } from "../../nn/operations.ts";
import { normal, type Parameters, within } from "../../nn/parameters.ts";
import { cached } from "../../nn/row-cache.ts";
import { arrangeSequences } from "../../nn/sequences.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import { memoized } from "../forms/memo.ts";
import { frequent, lookupIn } from "../forms/vocabulary.ts";
import type { FeatureFinder } from "./token-features.ts";

export const breakSettings = z.object({ size: size(48), layers: layerCount(2), dropout: probability(0.2) });
type BreakSettings = z.infer<typeof breakSettings>;

/** Tokens in their plain spelling, and whether white space follows each. */
export interface TokenRun {
  forms: readonly string[];
  spaced: readonly boolean[];
}

export interface BreakNetwork {
  /** `ends` says of each token whether it ends a sentence, or null if that is unknown. Adds the gradient. */
  loss(tape: Tape, runs: readonly (TokenRun & { ends: readonly (boolean | null)[] })[]): number;
  /** Returns the log odds that a sentence ends at each token. */
  predict(tape: Tape, runs: readonly TokenRun[]): Float32Array[];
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
  const rowsOf = memoized((form) => {
    const rows: number[] = [];
    for (const feature of featuresOf(form)) {
      const place = placeOf(feature);
      rows.push(place < 0 ? -1 : RESERVED + place);
    }
    return rows;
  });

  /** The sum of each form's features. Where `hidden` says so, the word itself is left out. */
  function embed(tape: Tape, forms: readonly (string | null)[], hidden?: readonly boolean[]): Tensor {
    const columns = rowsOf("").map(() => new Int32Array(forms.length));
    for (let token = 0; token < forms.length; token++) {
      const rows = rowsOf(forms[token] as string);
      for (let feature = 0; feature < rows.length; feature++) columns[feature][token] = rows[feature];
      if (hidden?.[token]) columns[0][token] = -1;
    }
    return columns.map((rows) => gatherRows(tape, table, rows)).reduce((sum, other) => addTo(tape, sum, other));
  }
  const recall = cached(embed);

  /** A row for each token, run after run. */
  function score(tape: Tape, runs: readonly TokenRun[]): Tensor {
    const sequences = arrangeSequences(runs.map(({ forms }) => forms.length));
    const [inTimeOrder, spaces] = putInOrder(runs, sequences.toSequenceOrder);
    const hidden: boolean[] = [];
    if (tape.random) for (const row of sequences.toSequenceOrder) hidden[row] = tape.random.uniform() < WORD_DROPOUT;
    const embedded = tape.training ? embed(tape, inTimeOrder, hidden) : recall(tape, inTimeOrder);
    const input = addTo(tape, embedded, gatherRows(tape, table, spaces));
    const states = stack.reduce((x, lstm) => lstm(tape, dropout(tape, x, rate), sequences), input);
    return gatherRows(tape, classify(tape, dropout(tape, states, rate)), sequences.toSequenceOrder);
  }

  return {
    loss(tape, runs) {
      // The end of a run is known without asking.
      const targets = runs.flatMap(({ ends }) =>
        ends.map((end, token) => (token + 1 < ends.length && end !== null ? Number(end) : -1)),
      );
      return crossEntropy(tape, score(tape, runs), Int32Array.from(targets));
    },

    predict(tape, runs) {
      const odds = runs.map(({ forms }) => new Float32Array(forms.length));
      const windows = runs.flatMap((run, index) => windowsOf(run, odds[index]));
      // With windows of a length together, every step of the LSTM has many rows.
      windows.sort((a, b) => a.forms.length - b.forms.length);
      for (let next = 0; next < windows.length; ) {
        const batch: Window[] = [];
        for (let tokens = 0; next < windows.length && tokens < BATCH_TOKENS; next++) {
          tokens += windows[next].forms.length;
          batch.push(windows[next]);
        }
        tape.arena.scoped(() => keepOdds(batch, score(tape, batch).value));
      }
      return odds;
    },
  };
}

/** Gives the tokens' forms, and their rows for white space. The tokens of all the runs, in turn, go to the `places`. */
function putInOrder(runs: readonly TokenRun[], places: Int32Array): [forms: string[], spaces: Int32Array] {
  const ordered = new Array<string>(places.length).fill("");
  const spaces = new Int32Array(places.length);
  for (let run = 0, item = 0; run < runs.length; run++) {
    const { forms, spaced } = runs[run];
    for (let token = 0; token < forms.length; token++, item++) {
      ordered[places[item]] = forms[token];
      spaces[places[item]] = spaced[token] ? SPACED : GLUED;
    }
  }
  return [ordered, spaces];
}

function keepOdds(windows: readonly Window[], scores: Matrix): void {
  for (let window = 0, row = 0; window < windows.length; row += windows[window++].forms.length) {
    const { skipped, kept } = windows[window];
    for (let token = 0; token < kept.length; token++) {
      const at = indexOf(scores, row + skipped + token, 0);
      kept[token] = scores.values[at + 1] - scores.values[at];
    }
  }
}

/** The scores of a window's tokens, after the first `skipped`, go to `kept`. */
interface Window extends TokenRun {
  skipped: number;
  kept: Float32Array;
}

function windowsOf({ forms, spaced }: TokenRun, odds: Float32Array): Window[] {
  const windows: Window[] = [];
  for (let start = 0; start < forms.length; ) {
    const end = forms.length - start <= WINDOW + CONTEXT ? forms.length : start + WINDOW;
    const [from, to] = [Math.max(0, start - CONTEXT), end + CONTEXT];
    windows.push({
      forms: forms.slice(from, to),
      spaced: spaced.slice(from, to),
      skipped: start - from,
      kept: odds.subarray(start, end),
    });
    start = end;
  }
  return windows;
}
