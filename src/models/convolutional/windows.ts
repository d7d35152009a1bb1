// A network's input: the features of each word beside those of its neighbours.
import { reshaped } from "../../nn/matrix.ts";
import { concatenate, gatherRows } from "../../nn/operations.ts";
import { type Tape, type Tensor, view } from "../../nn/tape.ts";
import type { Example } from "../network.ts";

/** A feature's first two rows stand for what lies to the left of a sentence, and to its right. */
const PADDINGS = 2;

export interface Feature {
  readonly size: number;
  /** A row for the left padding, one for the right, then one for each word of the examples. */
  embed(tape: Tape, examples: readonly Example[]): Tensor;
}

/** The given rows of a table, with each run of `width` laid side by side. */
export function gatherRuns(tape: Tape, table: Tensor, rows: Int32Array, width: number): Tensor {
  const gathered = gatherRows(tape, table, rows);
  return view(gathered, (matrix) => reshaped(matrix, rows.length / width, width * matrix.cols));
}

export const sizeOf = (features: readonly Feature[]): number => features.reduce((total, { size }) => total + size, 0);

/** A row for each word of the examples: the features of the `width` positions that are centred on it. */
export function windowsOf(
  tape: Tape,
  examples: readonly Example[],
  features: readonly Feature[],
  width: number,
): Tensor {
  const positions = concatenate(
    tape,
    features.map((feature) => feature.embed(tape, examples)),
  );
  const rows = new Int32Array((positions.value.rows - PADDINGS) * width);
  let [first, slot] = [PADDINGS, 0];
  for (const { forms } of examples) {
    for (let word = 0; word < forms.length; word++) {
      for (let at = word - (width >> 1); at <= word + (width >> 1); at++) {
        rows[slot++] = at < 0 ? 0 : at < forms.length ? first + at : 1;
      }
    }
    first += forms.length;
  }
  return gatherRuns(tape, positions, rows, width);
}

/** The row of each sentence's first word, and one more for the end. */
export function startsOf(examples: readonly Example[]): number[] {
  const starts = [0];
  for (const { forms } of examples) starts.push(starts[starts.length - 1] + forms.length);
  return starts;
}
