import type { Floats, Matrix } from "./matrix.ts";

/**
 * How the operands of a product are rounded; sums are always fp32 or exact. `int16` and `int8` give each row of the
 * left operand and each column of the right one its own scale. In `int8` a left row has only 7 bits.
 */
export const Precision = { fp32: 0, bf16: 1, int16: 2, int8: 3 } as const;
export type Precision = (typeof Precision)[keyof typeof Precision];

export const Activation = { relu: 0, sigmoid: 1, tanh: 2, hardTanh: 3 } as const;
export type Activation = (typeof Activation)[keyof typeof Activation];

export const HADAMARD_SIZE = 128;

/** The depth × cols right operand of a product, in a layout that only its back end knows. */
export interface Packed {
  readonly values: Floats;
  readonly offset: number;
  readonly depth: number;
  readonly cols: number;
  readonly precision: Precision;
}

/** These operands carry one direction of an LSTM from step to step. */
export type LstmRecurrence = [weights: Packed, initialHidden: Matrix, initialCell: Matrix];

/** These are the operands of one direction of an LSTM layer. */
export type LstmDirection = [input: Packed, bias: Matrix, ...LstmRecurrence];

/** An LSTM layer needs this much room for its gates and states. kernels/lstm-layer.h computes the same. */
export const lstmScratchLength = (sequences: number, size: number): number => (sequences + 48) * (6 * size + 48);

/** Self-attention needs this much room for one head. kernels/attention.h computes the same. */
export const attentionScratchLength = (longest: number, headSize: number): number =>
  (longest + 64) * (3 * longest + 2 * (headSize + 64));

/**
 * The dense inner loops. The first argument is written to. Where there is a `start`, the result is added to it:
 * pass `out` itself to accumulate, a repeated row for a bias, or null.
 */
export interface Operations {
  /** Returns the number of elements that a packed operand takes. */
  packedLength(depth: number, cols: number, precision: Precision): number;
  pack(out: Packed, x: Matrix, transposed: boolean): void;
  /** out = start + a · b, or start + aᵀ · b. A row of the result does not depend on the other rows. */
  multiply(out: Matrix, a: Matrix, transposed: boolean, b: Packed, start: Matrix | null): void;
  /** out = start + hadamard(a) · b in int8, with the bits of those two calls, but without storing the rotated rows. */
  multiplyRotated(out: Matrix, a: Matrix, b: Packed, start: Matrix | null): void;

  fill(out: Matrix, value: number): void;
  /** out = start + factor · x */
  scaleAdd(out: Matrix, x: Matrix, factor: number, start: Matrix | null): void;
  /** out = start + a ⊙ b */
  multiplyElements(out: Matrix, a: Matrix, b: Matrix, start: Matrix | null): void;
  activate(out: Matrix, x: Matrix, activation: Activation): void;
  /** dx += dy ⊙ f′, where y = f(x) is the saved output. */
  activateBackward(dx: Matrix, y: Matrix, dy: Matrix, activation: Activation): void;
  /**
   * out = start + mask ⊙ x / (1 − rate). The mask is a hash of the seed, the column and the row's entry in `masks`
   * (or its number), so the backward pass draws it again, and rows with equal entries share one.
   */
  dropout(out: Matrix, x: Matrix, rate: number, seed: number, masks: Int32Array | null, start: Matrix | null): void;
  sumOfSquares(x: Matrix): number;
  /** value = shrink · value − rate · m / (√v + ε), after the moments take in the scaled gradient, which is cleared. */
  adam(
    value: Matrix,
    gradient: Matrix,
    mean: Matrix,
    variance: Matrix,
    gradientScale: number,
    beta1: number,
    beta2: number,
    rate: number,
    epsilon: number,
    shrink: number,
  ): void;

  transpose(out: Matrix, x: Matrix): void;
  /** out[i] = x[rows[i]], or zeros where the index is −1. */
  gatherRows(out: Matrix, x: Matrix, rows: Int32Array): void;
  /** out[rows[i]] += x[i], except where the index is −1. */
  scatterRows(out: Matrix, x: Matrix, rows: Int32Array): void;
  /** out[g] is the column-wise maximum of the rows from starts[g] up to starts[g + 1]. */
  maxPool(out: Matrix, x: Matrix, starts: Int32Array): void;
  /** Adds dy to dx at the first row that reached each maximum y. */
  maxPoolBackward(dx: Matrix, x: Matrix, y: Matrix, dy: Matrix, starts: Int32Array): void;
  /** Takes the softmax of each row. That row of `normalisers` gets the maximum and Σ exp(x − maximum). */
  softmax(out: Matrix, normalisers: Matrix, x: Matrix): void;
  /** out[r] is the first column in which row r has its highest score. */
  bestColumns(out: Matrix, x: Matrix): void;

  /**
   * out[p] is the column-wise maximum over i of x[i] + byHead(i − h) + byModifier(i − m), for the p-th two indices
   * h, m. Each table has a row for every distance from −K to K, and greater distances take its outer rows. `winners`
   * gets the first i that reaches each maximum. A pair that keeps the m of the one before it, with no lower h, costs
   * O(K) for each column; any other costs O(rows of x).
   */
  poolPairs(
    out: Matrix,
    winners: Matrix | null,
    x: Matrix,
    byHead: Matrix,
    byModifier: Matrix,
    pairs: Int32Array,
  ): void;
  /** Adds dy to the three terms of each winner. A winner that is no row of dx is passed over. */
  poolPairsBackward(
    dx: Matrix,
    dByHead: Matrix,
    dByModifier: Matrix,
    dy: Matrix,
    winners: Matrix,
    pairs: Int32Array,
  ): void;

  /** Row r of `blocks` is a k × d matrix B: out[r] = B · vectors[r]. */
  blockDots(out: Matrix, blocks: Matrix, vectors: Matrix): void;
  /** out[r] += Bᵀ · weights[r] */
  addBlockSums(out: Matrix, blocks: Matrix, weights: Matrix): void;
  /** out[r] = start[r] + weights[r] ⊗ vectors[r] */
  outerProducts(out: Matrix, weights: Matrix, vectors: Matrix, start: Matrix | null): void;

  /** Takes an LSTM step. A row of `gates` has the input, forget, candidate and output sums. */
  lstmCell(hidden: Matrix, cell: Matrix, gates: Matrix, previousCell: Matrix): void;
  /** Turns the sums in `gates` into their gradient, and `dCell` into that of the previous cell. */
  lstmCellBackward(gates: Matrix, dCell: Matrix, dHidden: Matrix, previousCell: Matrix): void;
  /**
   * Runs a whole BiLSTM layer, for parsing. Rows are in time order, `steps` has where each step begins and then their number,
   * and a row of `out` gets the forward state and then the backward one. `scratch` is one row of `lstmScratchLength`.
   */
  lstmLayer(
    out: Matrix,
    scratch: Matrix,
    x: Matrix,
    steps: Int32Array,
    ...both: [...LstmDirection, ...LstmDirection]
  ): void;
  /**
   * Runs a BiLSTM layer whose input has already been multiplied. Row r takes the sums of both directions' gates, biases
   * included, from `table[rows[r]]`.
   */
  lstmLayerFromSums(
    out: Matrix,
    scratch: Matrix,
    table: Matrix,
    rows: Int32Array,
    steps: Int32Array,
    ...both: [...LstmRecurrence, ...LstmRecurrence]
  ): void;

  /**
   * Self-attention: softmax(Q · Kᵀ / √d) · V for each head of each sequence. A row of x is a query, a key and a value, and
   * `starts` has where each sequence begins and then the number of rows. `scratch` is one row of `attentionScratchLength`.
   * The softmax of the n-th head, counted through all sequences, goes through `dropout` with the seed `seed + n`.
   */
  attend(out: Matrix, scratch: Matrix, x: Matrix, starts: Int32Array, heads: number, rate: number, seed: number): void;
  /** Adds to the gradient of the input of `attend`. */
  attendBackward(
    dx: Matrix,
    scratch: Matrix,
    x: Matrix,
    dy: Matrix,
    starts: Int32Array,
    heads: number,
    rate: number,
    seed: number,
  ): void;
  /** out = x · Φ(x), where Φ is the standard normal distribution function. */
  gelu(out: Matrix, x: Matrix): void;
  /** dx += dy ⊙ (Φ(x) + x · Φ′(x)) */
  geluBackward(dx: Matrix, x: Matrix, dy: Matrix): void;
  /** Row by row, out = gain ⊙ (x − mean) / √(variance + ε) + bias. */
  layerNorm(out: Matrix, x: Matrix, gain: Matrix, bias: Matrix, epsilon: number): void;
  /** Adds to the gradients of the input, the gain and the bias of `layerNorm`. */
  layerNormBackward(
    dx: Matrix,
    dGain: Matrix,
    dBias: Matrix,
    x: Matrix,
    gain: Matrix,
    dy: Matrix,
    epsilon: number,
  ): void;
  /**
   * Rotates each section of HADAMARD_SIZE columns by fixed pseudo-random signs and the Walsh-Hadamard transform, and
   * then mixes the sections six at a time. Dot products between rows stay as they were, and one large element is
   * spread over 768 columns.
   */
  hadamard(out: Matrix, x: Matrix): void;

  /** out[t] = w[s] · tanh(a[i] + b[j] + c[k]) for the t-th four indices s, i, j, k; −1 leaves a term out. */
  tripleScores(out: Matrix, w: Matrix, a: Matrix, b: Matrix, c: Matrix, triples: Int32Array): void;
  /** Adds to the gradients of w, a, b and c of `tripleScores`. A triple whose score has no gradient costs nothing. */
  tripleScoresBackward(
    dw: Matrix,
    da: Matrix,
    db: Matrix,
    dc: Matrix,
    dScores: Matrix,
    w: Matrix,
    a: Matrix,
    b: Matrix,
    c: Matrix,
    triples: Int32Array,
  ): void;
}

/** A handle holds what another thread needs to compute on the same memory. */
export type KernelsHandle =
  | { readonly backend: "native"; readonly instructionSet: string }
  | { readonly backend: "wasm"; readonly module: WebAssembly.Module; readonly memory: WebAssembly.Memory };

/** The kernels of one back end may be used on one thread only. */
export interface Kernels extends Operations {
  readonly handle: KernelsHandle;
  /** This precision gives the fastest products that are precise enough to train with. */
  readonly trainingPrecision: Precision;
  /** Allocates a matrix of zeros that the kernels can reach and threads can share, aligned to a cache line. */
  allocate(rows: number, cols: number): Matrix;
}

export function allocatePacked(
  kernels: Kernels,
  depth: number,
  cols: number,
  precision: Precision,
  allocate: Kernels["allocate"] = kernels.allocate,
): Packed {
  const { values, offset } = allocate(1, kernels.packedLength(depth, cols, precision));
  return { values, offset, depth, cols, precision };
}

export const copy = (kernels: Operations, out: Matrix, x: Matrix): void => kernels.scaleAdd(out, x, 1, null);

/** out += factor · x */
export const accumulate = (kernels: Operations, out: Matrix, x: Matrix, factor = 1): void =>
  kernels.scaleAdd(out, x, factor, out);
