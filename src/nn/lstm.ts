import { accumulate, copy, type LstmDirection, type LstmRecurrence, lstmScratchLength } from "./kernels.ts";
import { linearBackward } from "./linear.ts";
import { columnsOf, type Matrix, repeated, rowsOf } from "./matrix.ts";
import { all, type Parameters, uniform, type Weights, within } from "./parameters.ts";
import type { Sequences } from "./sequences.ts";
import { constant, type Tape, type Tensor, view } from "./tape.ts";

export interface LstmOptions {
  inputs: number;
  /** Each direction has this many units. */
  size: number;
  bidirectional: boolean;
  /** The recurrent state is dropped at this rate, with one mask for each sequence (Gal & Ghahramani 2016). */
  recurrentDropout: number;
  /** Whether int8 would round the input too coarsely. */
  sensitive?: boolean;
}

/** An LSTM layer takes and returns its rows in time order, which sequences.ts defines. */
export interface Lstm {
  (tape: Tape, x: Tensor, sequences: Sequences): Tensor;
  /**
   * In parsing, a bidirectional layer can be taken in two halves with the same result. The first half gives each row's
   * share of the gates, which depends on that row alone, and so can be kept.
   */
  inputSums(tape: Tape, x: Tensor): Tensor;
  /** The second half reads the sums of row r from `table[rows[r]]`. */
  fromSums(tape: Tape, table: Matrix, rows: Int32Array, sequences: Sequences): Tensor;
}

interface Direction {
  reversed: boolean;
  input: Weights;
  recurrent: Weights;
  bias: Tensor;
  initialHidden: Tensor;
  initialCell: Tensor;
}

export function createLstm(
  parameters: Parameters,
  { inputs, size, bidirectional, recurrentDropout, sensitive }: LstmOptions,
): Lstm {
  const draw = uniform(1 / Math.sqrt(size));
  const directions = (bidirectional ? ["forward", "backward"] : ["forward"]).map((name): Direction => {
    const own = within(parameters, name);
    return {
      reversed: name === "backward",
      input: own.weights("input", 4 * size, inputs, draw, { sensitive }),
      recurrent: own.weights("recurrent", 4 * size, size, draw),
      bias: own.table("bias", 1, 4 * size, (random) => draw(random) + draw(random)),
      initialHidden: own.table("initialHidden", 1, size, all(0)),
      initialCell: own.table("initialCell", 1, size, all(0)),
    };
  });

  function run(tape: Tape, x: Tensor, sequences: Sequences): Tensor {
    const y = tape.tensor(sequences.rows, size * directions.length);
    if (bidirectional && !tape.training) {
      const [forward, backward] = directions.map(operandsOf);
      tape.transient(() => {
        const scratch = tape.arena.matrix(1, lstmScratchLength(sequences.count, size));
        tape.kernels.lstmLayer(y.value, scratch, x.value, sequences.steps, ...forward, ...backward);
      });
      return y;
    }
    for (const [index, direction] of directions.entries()) {
      const half = view(y, (matrix) => columnsOf(matrix, index * size, size));
      tape.transient(() => runDirection(tape, half, x, sequences, direction, recurrentDropout));
    }
    return y;
  }

  function inputSums({ kernels, arena }: Tape, { value: x }: Tensor): Tensor {
    const sums = arena.matrix(x.rows, 8 * size);
    for (const [index, { input, bias }] of directions.entries()) {
      const own = columnsOf(sums, index * 4 * size, 4 * size);
      kernels.multiply(own, x, false, input.forward, repeated(bias.value, x.rows));
    }
    return constant(sums);
  }

  function fromSums(tape: Tape, table: Matrix, rows: Int32Array, sequences: Sequences): Tensor {
    const y = tape.arena.matrix(sequences.rows, 2 * size);
    const [forward, backward] = directions.map(recurrenceOf);
    tape.transient(() => {
      const scratch = tape.arena.matrix(1, lstmScratchLength(sequences.count, size));
      tape.kernels.lstmLayerFromSums(y, scratch, table, rows, sequences.steps, ...forward, ...backward);
    });
    return constant(y);
  }

  return Object.assign(run, { inputSums, fromSums });
}

const recurrenceOf = ({ recurrent, initialHidden, initialCell }: Direction): LstmRecurrence => [
  recurrent.forward,
  initialHidden.value,
  initialCell.value,
];

const operandsOf = (direction: Direction): LstmDirection => [
  direction.input.forward,
  direction.bias.value,
  ...recurrenceOf(direction),
];

/**
 * The running state has a row for each sequence. A step uses only its leading rows, so forwards the short sequences
 * drop out at their ends, and backwards they join with their initial state untouched.
 */
function runDirection(
  tape: Tape,
  y: Tensor,
  x: Tensor,
  sequences: Sequences,
  direction: Direction,
  rate: number,
): void {
  const { kernels, arena } = tape;
  const { input, recurrent, bias, initialHidden, initialCell } = direction;
  const { count, rows, steps } = sequences;
  const size = y.value.cols;
  const order = Array.from({ length: steps.length - 1 }, (_, t) => (direction.reversed ? steps.length - 2 - t : t));
  const during = (t: number, matrix: Matrix): Matrix => rowsOf(matrix, steps[t], steps[t + 1] - steps[t]);
  const running = (t: number, state: Matrix): Matrix => rowsOf(state, 0, steps[t + 1] - steps[t]);
  const seed = tape.random?.seed() ?? 0;
  const drop = (out: Matrix, state: Matrix): void =>
    rate > 0 ? kernels.dropout(out, state, rate, seed, null, null) : copy(kernels, out, state);

  const gates = arena.matrix(rows, 4 * size);
  kernels.multiply(gates, x.value, false, input.forward, repeated(bias.value, rows));
  const [hidden, cell] = [initialHidden, initialCell].map(({ value }) => {
    const state = arena.matrix(count, size);
    copy(kernels, state, repeated(value, count));
    return state;
  });
  const previous = tape.training ? { hidden: arena.matrix(rows, size), cell: arena.matrix(rows, size) } : null;

  /** Returns the state that step t starts from: the previous step's output in place, unless sequences join at t. */
  function hiddenAt(t: number, latest: Matrix): Matrix {
    if (latest.rows >= steps[t + 1] - steps[t]) return running(t, latest);
    copy(kernels, rowsOf(hidden, 0, latest.rows), latest);
    return running(t, hidden);
  }

  let latest = hidden;
  for (const t of order) {
    const h = hiddenAt(t, latest);
    const c = running(t, cell);
    const sums = during(t, gates);
    if (previous) {
      drop(during(t, previous.hidden), h);
      copy(kernels, during(t, previous.cell), c);
    }
    kernels.multiply(sums, previous ? during(t, previous.hidden) : h, false, recurrent.forward, sums);
    latest = during(t, y.value);
    kernels.lstmCell(latest, c, sums, c);
  }

  tape.record(y, (dy) => {
    if (!previous || !recurrent.backward)
      throw new TypeError("This LSTM was loaded for parsing, and cannot be trained.");
    const [dHidden, dCell] = [tape.zeros(count, size), tape.zeros(count, size)];
    for (const t of order.toReversed()) {
      const [dh, dSums] = [running(t, dHidden), during(t, gates)];
      accumulate(kernels, dh, during(t, dy));
      kernels.lstmCellBackward(dSums, running(t, dCell), dh, during(t, previous.cell));
      kernels.multiply(dh, dSums, false, recurrent.backward.packed, null);
      if (rate > 0) drop(dh, dh);
    }
    // `gates` now holds the gradient of the gates' sums at every step, and each state holds the gradient of its initial
    // value.
    linearBackward(tape, gates, x, input, bias);
    linearBackward(tape, gates, constant(previous.hidden), recurrent, null);
    for (const [{ gradient }, dState] of [
      [initialHidden, dHidden],
      [initialCell, dCell],
    ] as const) {
      if (gradient) accumulate(kernels, repeated(gradient, count), dState);
    }
  });
}
