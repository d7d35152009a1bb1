// Calls to every kernel. kernel-suite.ts makes each at many sizes on a compiled back end and on the reference, and
// compares all their matrices. It also spoils each argument of a kernel's first case, and expects a refusal.
import {
  Activation,
  attentionScratchLength,
  HADAMARD_SIZE,
  type LstmDirection,
  type LstmRecurrence,
  lstmScratchLength,
  type Operations,
  type Packed,
  Precision,
} from "../../src/nn/kernels.ts";
import { type Matrix, rowOf } from "../../src/nn/matrix.ts";
import type { Operands } from "./operands.ts";

/** `packedLength` differs between back ends. The guards around every packed operand show that it is enough. */
export type KernelName = Exclude<keyof Operations, "packedLength">;

/** The arguments of one call. */
export type Case<Name extends KernelName> = (
  make: Operands,
  rows: number,
  cols: number,
) => Parameters<Operations[Name]>;

type Start = (make: Operands, out: Matrix) => Matrix | null;

/** Another matrix, none, a bias, and the output itself. */
export const STARTS: Start[] = [
  (make, out) => make.matrix(out.rows, out.cols),
  () => null,
  (make, out) => make.repeatedRow(out.rows, out.cols),
  (_, out) => out,
];

const ACTIVATIONS = Object.values(Activation);
const PRECISIONS = Object.values(Precision);

/** Groups of 1, 2, 3, … rows. */
const growingGroups = (count: number): Int32Array =>
  Int32Array.from({ length: count + 1 }, (_, group) => (group * (group + 1)) / 2);

/** The tables w, a, b and c, of 2 to 5 rows, and `count` triples of indices into them. */
function triplesOf(make: Operands, count: number, cols: number): [Matrix, Matrix, Matrix, Matrix, Int32Array] {
  const [w, a, b, c] = [2, 3, 4, 5].map((rows) => make.matrix(rows, cols));
  const columns = [w, a, b, c].map((table) => make.indices(count, table === w ? 0 : -1, table.rows));
  return [w, a, b, c, Int32Array.from({ length: 4 * count }, (_, i) => columns[i % 4][i >> 2])];
}

/** Pairs among `words` words: first at random, then each modifier with every head in turn, then with every third. */
function pairsOf(make: Operands, words: number): Int32Array {
  const all = Array.from({ length: words * words }, (_, pair) => [pair % words, Math.floor(pair / words)]);
  return Int32Array.of(...make.indices(8, 0, words), ...all.flat(), ...all.filter((_, pair) => pair % 3 === 0).flat());
}

/** `counts` has the number of sequences that are running at each step. */
export function lstmLayerOf(
  make: Operands,
  counts: number[],
  inputs: number,
  size: number,
  precision: Precision = Precision.fp32,
  input = (drawn: number) => drawn,
): Parameters<Operations["lstmLayer"]> {
  const steps = Int32Array.from([0, ...counts], (_, t) => counts.slice(0, t).reduce((sum, count) => sum + count, 0));
  const x = make.matrix(steps[counts.length], inputs, input);
  const weights = (depth: number): Packed =>
    make.packed(
      make.matrix(depth, 4 * size, (drawn) => drawn / depth),
      false,
      precision,
    );
  const direction = (): LstmDirection => [
    weights(inputs),
    make.matrix(1, 4 * size),
    weights(size),
    make.matrix(1, size),
    make.matrix(1, size),
  ];
  const scratch = make.scratch(lstmScratchLength(counts[0], size));
  return [make.matrix(x.rows, 2 * size), scratch, x, steps, ...direction(), ...direction()];
}

export const cases: { [Name in KernelName]: Case<Name>[] } = {
  // product-suite.ts goes much further with these two.
  pack: PRECISIONS.flatMap((precision) => [
    (make, rows, cols) => [make.room(rows, cols, precision), make.matrix(rows, cols), false],
    (make, rows, cols) => [make.room(rows, cols, precision), make.matrix(cols, rows), true],
  ]),
  multiply: [
    ...STARTS.map(
      (start): Case<"multiply"> =>
        (make, rows, cols) => {
          const out = make.matrix(rows, cols);
          const b = make.packed(make.matrix(9, cols), false, Precision.fp32);
          return [out, make.matrix(rows, 9), false, b, start(make, out)];
        },
    ),
    (make, rows, cols) => {
      const b = make.packed(make.repeatedRow(9, cols), false, Precision.int8);
      return [make.matrix(rows, cols), make.repeatedRow(rows, 9), false, b, null];
    },
    (make, rows, cols) => {
      const b = make.packed(make.repeatedRow(cols, 9), true, Precision.int8);
      return [make.matrix(rows, cols), make.repeatedRow(9, rows), true, b, null];
    },
  ],
  multiplyRotated: [
    (make, rows, cols) => {
      const b = make.packed(make.matrix(HADAMARD_SIZE, cols), false, Precision.int8);
      // A row with one element becomes a row of equal magnitudes, which no back end can round the other way.
      const a = make.matrix(rows, HADAMARD_SIZE, (drawn, row, col) => (col === 7 * row + 1 ? drawn : 0));
      return [make.matrix(rows, cols), a, b, make.matrix(rows, cols)];
    },
  ],

  fill: [(make, rows, cols) => [make.matrix(rows, cols), -1.5]],
  scaleAdd: [
    ...STARTS.map(
      (start): Case<"scaleAdd"> =>
        (make, rows, cols) => {
          const out = make.matrix(rows, cols);
          return [out, make.matrix(rows, cols), 0.7, start(make, out)];
        },
    ),
    (make, rows, cols) => [make.matrix(rows, cols), make.repeatedRow(rows, cols), 1, null],
    (make, rows, cols) => {
      const total = make.repeatedRow(rows, cols);
      return [total, make.matrix(rows, cols), 1, total];
    },
  ],
  multiplyElements: STARTS.map((start) => (make, rows, cols) => {
    const out = make.matrix(rows, cols);
    return [out, make.matrix(rows, cols), make.repeatedRow(rows, cols), start(make, out)];
  }),
  activate: ACTIVATIONS.flatMap((activation) => [
    (make, rows, cols) => [make.matrix(rows, cols), make.matrix(rows, cols), activation],
    (make, rows, cols) => {
      const saturating = make.matrix(rows, cols, (drawn) => drawn ** 9);
      return [saturating, saturating, activation];
    },
  ]),
  activateBackward: ACTIVATIONS.map((activation) => (make, rows, cols) => {
    const y = make.matrix(rows, cols, (drawn) => Math.max(0, drawn / 2));
    return [make.matrix(rows, cols), y, make.matrix(rows, cols), activation];
  }),
  dropout: [
    ...STARTS.map(
      (start): Case<"dropout"> =>
        (make, rows, cols) => {
          const out = make.matrix(rows, cols);
          return [out, make.matrix(rows, cols), 0.33, 2 ** 30 - 1, make.indices(rows, 0, 3), start(make, out)];
        },
    ),
    (make, rows, cols) => {
      const x = make.matrix(rows, cols);
      return [x, x, 0.5, 7, null, null];
    },
    (make, rows, cols) => [make.matrix(rows, cols), make.matrix(rows, cols), 0, 0, null, null],
  ],
  sumOfSquares: [(make, rows, cols) => [make.matrix(rows, cols)]],
  adam: [
    (make, rows, cols) => {
      const [value, gradient, mean] = [0, 1, 2].map(() => make.matrix(rows, cols));
      return [value, gradient, mean, make.matrix(rows, cols, Math.abs), 0.5, 0.9, 0.95, 0.1, 0.01, 0.98];
    },
    // A row that has never had a gradient divides 0 by ε.
    (make, rows, cols) => {
      const [gradient, mean, variance] = [0, 1, 2].map(() => make.matrix(rows, cols, () => 0));
      return [make.matrix(rows, cols), gradient, mean, variance, 1, 0.9, 0.999, 0.1, 1e-12, 1];
    },
  ],

  transpose: [
    (make, rows, cols) => [make.matrix(cols, rows), make.matrix(rows, cols)],
    (make, _, cols) => [make.matrix(33, cols), make.matrix(cols, 33)],
  ],
  gatherRows: [(make, rows, cols) => [make.matrix(rows, cols), make.matrix(3, cols), make.indices(rows, -1, 3)]],
  scatterRows: [(make, rows, cols) => [make.matrix(3, cols), make.matrix(rows, cols), make.indices(rows, -1, 3)]],
  maxPool: [
    (make, rows, cols) => {
      const starts = growingGroups(rows);
      return [make.matrix(rows, cols), make.matrix(starts[rows], cols), starts];
    },
  ],
  maxPoolBackward: [
    (make, rows, cols) => {
      const starts = growingGroups(rows);
      // Whole numbers tie often.
      const x = make.matrix(starts[rows], cols, Math.round);
      const y = make.matrix(rows, cols, (_, group, col) => {
        return Math.max(...Array.from({ length: group + 1 }, (_, i) => rowOf(x, starts[group] + i)[col]));
      });
      return [make.matrix(x.rows, cols), x, y, make.matrix(rows, cols), starts];
    },
  ],
  softmax: [
    (drawn: number) => drawn,
    (drawn: number) => 500 * drawn,
    (drawn: number) => drawn - 1000,
    (drawn: number, _: number, col: number) => (col % 2 ? -Infinity : drawn),
  ].map((score) => (make, rows, cols) => [
    make.matrix(rows, cols),
    make.matrix(rows, 2),
    make.matrix(rows, cols, score),
  ]),

  bestColumns: [(drawn: number) => drawn - 9, Math.round, () => -Infinity].map((score) => (make, rows, cols) => [
    make.matrix(rows, 1),
    make.matrix(rows, cols, score),
  ]),

  // Whole numbers tie often, and add up exactly in any order.
  poolPairs: [3, 7, 1].map((reach) => (make, rows, cols) => {
    const pairs = pairsOf(make, rows + 2);
    const [out, winners] = [0, 1].map(() => make.matrix(pairs.length / 2, cols));
    const [x, byHead, byModifier] = [rows + 2, 2 * reach + 1, 2 * reach + 1].map((height) =>
      make.matrix(height, cols, Math.round),
    );
    return [out, reach === 7 ? null : winners, x, byHead, byModifier, pairs];
  }),
  poolPairsBackward: [
    (make, rows, cols) => {
      const pairs = make.indices(12, 0, rows);
      // Some winners lie outside the sentence.
      const winners = make.matrix(6, cols, (drawn) => Math.round((rows * (drawn + 1.5)) / 3));
      return [
        make.matrix(rows, cols),
        make.matrix(5, cols),
        make.matrix(5, cols),
        make.matrix(6, cols),
        winners,
        pairs,
      ];
    },
  ],

  blockDots: [(make, rows, cols) => [make.matrix(rows, 3), make.matrix(rows, 3 * cols), make.matrix(rows, cols)]],
  addBlockSums: [(make, rows, cols) => [make.matrix(rows, cols), make.matrix(rows, 3 * cols), make.matrix(rows, 3)]],
  outerProducts: STARTS.map((start) => (make, rows, cols) => {
    const out = make.matrix(rows, 3 * cols);
    return [out, make.matrix(rows, 3), make.matrix(rows, cols), start(make, out)];
  }),

  lstmCell: [
    (make, rows, cols) => {
      const [hidden, cell, previousCell] = [0, 1, 2].map(() => make.matrix(rows, cols));
      return [hidden, cell, make.matrix(rows, 4 * cols), previousCell];
    },
    (make, rows, cols) => {
      const cell = make.matrix(rows, cols);
      return [make.matrix(rows, cols), cell, make.matrix(rows, 4 * cols, (drawn) => drawn ** 9), cell];
    },
  ],
  // product-suite.ts has the rounded precisions, in which one code can differ after a step.
  lstmLayer: [
    (make, rows, cols) =>
      lstmLayerOf(
        make,
        [rows, rows - 1, 2, 1].filter((count) => count > 0 && count <= rows),
        7,
        cols,
      ),
    (make, rows, cols) =>
      lstmLayerOf(make, [3 * rows, 3 * rows, 2 * rows, rows, 1], cols, 3, Precision.fp32, (drawn) => drawn ** 7),
  ],
  lstmLayerFromSums: [
    (make, rows, cols) => {
      const [out, , , steps, ...both] = lstmLayerOf(make, [4 * rows, 3 * rows, 3 * rows, 1], 1, cols);
      const [forward, backward] = [2, 7].map((first) => both.slice(first, first + 3) as LstmRecurrence);
      const scratch = make.scratch(lstmScratchLength(steps[1], cols));
      return [out, scratch, make.matrix(6, 8 * cols), make.indices(out.rows, 0, 6), steps, ...forward, ...backward];
    },
  ],
  lstmCellBackward: [
    (make, rows, cols) => {
      const [dCell, dHidden, previousCell] = [0, 1, 2].map(() => make.matrix(rows, cols));
      return [make.matrix(rows, 4 * cols, (drawn) => drawn ** 3), dCell, dHidden, previousCell];
    },
  ],

  attend: [1, 3].map((heads) => (make, rows, cols) => [
    make.matrix(rows + 3, heads * cols),
    make.scratch(attentionScratchLength(Math.max(rows, 2), cols)),
    make.matrix(rows + 3, 3 * heads * cols),
    Int32Array.of(0, 2, rows + 2, rows + 3),
    heads,
    heads > 1 ? 0.3 : 0,
    11,
  ]),
  attendBackward: [1, 3].map((heads) => (make, rows, cols) => [
    make.matrix(rows + 3, 3 * heads * cols),
    make.scratch(attentionScratchLength(Math.max(rows, 2), cols)),
    make.matrix(rows + 3, 3 * heads * cols),
    make.matrix(rows + 3, heads * cols),
    Int32Array.of(0, 2, rows + 2, rows + 3),
    heads,
    heads > 1 ? 0.3 : 0,
    11,
  ]),
  gelu: [
    (make, rows, cols) => [make.matrix(rows, cols), make.matrix(rows, cols)],
    (make, rows, cols) => {
      const saturating = make.matrix(rows, cols, (drawn) => drawn ** 9);
      return [saturating, saturating];
    },
  ],
  geluBackward: [(drawn: number) => drawn, (drawn: number) => drawn ** 9].map((input) => (make, rows, cols) => [
    make.matrix(rows, cols),
    make.matrix(rows, cols, input),
    make.matrix(rows, cols),
  ]),
  layerNorm: [
    (make, rows, cols) => [
      make.matrix(rows, cols),
      make.matrix(rows, cols),
      make.matrix(1, cols),
      make.matrix(1, cols),
      0.01,
    ],
    // A row without variance divides 0 by √ε.
    (make, rows, cols) => {
      const x = make.matrix(rows, cols, () => 2);
      return [x, x, make.matrix(1, cols), make.matrix(1, cols), 1e-12];
    },
  ],
  layerNormBackward: [
    (make, rows, cols) => {
      const [dx, x, dy] = [0, 1, 2].map(() => make.matrix(rows, cols));
      const [dGain, dBias, gain] = [0, 1, 2].map(() => make.matrix(1, cols));
      return [dx, dGain, dBias, x, gain, dy, 0.01];
    },
  ],
  hadamard: [
    (make, rows) => [make.matrix(rows, HADAMARD_SIZE), make.matrix(rows, HADAMARD_SIZE)],
    (make, _, cols) => {
      const x = make.matrix(1, (1 + (cols % 8)) * HADAMARD_SIZE);
      return [x, x];
    },
  ],

  tripleScores: [(make, rows, cols) => [make.matrix(rows, 1), ...triplesOf(make, rows, cols)]],
  tripleScoresBackward: [
    (make, rows, cols) => {
      const [dw, da, db, dc] = triplesOf(make, rows, cols);
      const dScores = make.matrix(rows, 1, (drawn, row) => (row === 2 ? 0 : drawn));
      return [dw, da, db, dc, dScores, ...triplesOf(make, rows, cols)];
    },
  ],
};

/** Wrong calls that spoiling one argument at a time does not reach. */
export const wrongCases: { [Name in KernelName]?: Case<Name>[] } = {
  activate: [(make, rows, cols) => [make.matrix(rows, cols), make.matrix(rows, cols), 99 as Activation]],
  activateBackward: [
    (make, rows, cols) => [make.matrix(rows, cols), make.matrix(rows, cols), make.matrix(rows, cols), 99 as Activation],
  ],
  dropout: [1, -0.1, Number.NaN].map((rate) => (make, rows, cols) => [
    make.matrix(rows, cols),
    make.matrix(rows, cols),
    rate,
    1,
    null,
    null,
  ]),
  multiplyRotated: [
    (make, rows, cols) => [make.matrix(rows, cols), make.matrix(rows, 64), make.room(64, cols, Precision.int8), null],
    (make, rows, cols) => [make.matrix(rows, cols), make.matrix(rows, 128), make.room(128, cols, Precision.fp32), null],
  ],
  attend: [
    [0, 0],
    [2, 0],
    [1, 1],
  ].map(([heads, rate]) => (make, rows) => [
    make.matrix(rows, 3),
    make.scratch(attentionScratchLength(rows, 1)),
    make.matrix(rows, 9),
    Int32Array.of(0, rows),
    heads,
    rate,
    0,
  ]),
  hadamard: [(make, rows) => [make.matrix(rows, HADAMARD_SIZE + 16), make.matrix(rows, HADAMARD_SIZE + 16)]],
  lstmLayer: [(make, rows, cols) => lstmLayerOf(make, [rows, rows + 1], 3, cols)],
  maxPool: [
    [0, 0, 4],
    [0, 4, 4],
    [1, 2, 4],
  ].map((starts) => (make, _, cols) => [make.matrix(2, cols), make.matrix(4, cols), Int32Array.from(starts)]),
  poolPairs: [1, 4].map((distances) => (make, rows, cols) => {
    const table = make.matrix(distances, cols);
    return [make.matrix(1, cols), null, make.matrix(rows, cols), table, table, Int32Array.of(0, 0)];
  }),
  tripleScores: [
    (make, _, cols) => {
      const [w, a, b, c] = triplesOf(make, 1, cols);
      return [make.matrix(1, 1), w, a, b, c, Int32Array.of(-1, 0, 0, 0)];
    },
  ],
};
