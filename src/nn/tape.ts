import type { Arena } from "./arena.ts";
import { allocatePacked, type Kernels, type Packed, type Precision } from "./kernels.ts";
import { type Matrix, rowsOf } from "./matrix.ts";
import type { Random } from "./random.ts";

/** A tensor is a matrix and, in training, the matrix in which its gradient adds up. */
export interface Tensor {
  readonly value: Matrix;
  readonly gradient: Matrix | null;
  /** A sparse table has this set, in which `gatherRows` notes the rows that have a gradient. */
  readonly usedRows?: Set<number>;
}

export const constant = (value: Matrix): Tensor => ({ value, gradient: null });

/** Takes the same part of a tensor's value and of its gradient. Nothing is copied, so nothing need be recorded. */
export function view({ value, gradient }: Tensor, part: (matrix: Matrix) => Matrix): Tensor {
  return { value: part(value), gradient: gradient && part(gradient) };
}

export function someRows({ value, gradient }: Tensor, first: number, count: number): Tensor {
  return { value: rowsOf(value, first, count), gradient: gradient && rowsOf(gradient, first, count) };
}

/** A tape serves one pass over a batch. In training it keeps the operations' backward steps, to run them in reverse. */
export class Tape {
  readonly kernels: Kernels;
  readonly arena: Arena;
  /** Dropout and noise draw from this stream, which is null outside training. */
  readonly random: Random | null;
  /** Whether the weights will never change, so that results may be kept from one batch to the next. */
  hasFixedWeights = false;
  readonly #steps: (() => void)[] = [];

  constructor(kernels: Kernels, arena: Arena, random: Random | null = null) {
    this.kernels = kernels;
    this.arena = arena;
    this.random = random;
  }

  get training(): boolean {
    return this.random !== null;
  }

  zeros(rows: number, cols: number): Matrix {
    const matrix = this.arena.matrix(rows, cols);
    this.kernels.fill(matrix, 0);
    return matrix;
  }

  /** Allocates a tensor in the arena for an operation's result. */
  tensor(rows: number, cols: number): Tensor {
    return { value: this.arena.matrix(rows, cols), gradient: this.training ? this.zeros(rows, cols) : null };
  }

  /** Packs `x` or its transpose to be the right operand of a product. */
  packed(x: Matrix, transposed: boolean, precision: Precision): Packed {
    const depth = transposed ? x.cols : x.rows;
    const cols = transposed ? x.rows : x.cols;
    const packed = allocatePacked(this.kernels, depth, cols, precision, this.arena.matrix);
    this.kernels.pack(packed, x, transposed);
    return packed;
  }

  /** `step` takes the gradient of `result` and adds to the gradients of the operation's inputs. */
  record(result: Tensor, step: (gradient: Matrix) => void): Tensor {
    const { gradient } = result;
    if (gradient) this.#steps.push(() => step(gradient));
    return result;
  }

  /** Carries the gradients of the scores, which the losses have written, back to the parameters. */
  backward(): void {
    for (let step = this.#steps.pop(); step; step = this.#steps.pop()) this.arena.scoped(step);
  }

  /** Runs `work` and, outside training, frees what it allocated. In training the backward pass needs that memory. */
  transient<T>(work: () => T): T {
    return this.training ? work() : this.arena.scoped(work);
  }
}
