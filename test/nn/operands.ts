import { Arena } from "../../src/nn/arena.ts";
import { allocatePacked, type Kernels, type Packed, type Precision } from "../../src/nn/kernels.ts";
import { type Floats, indexOf, type Matrix, repeated, rowOf } from "../../src/nn/matrix.ts";
import { Random } from "../../src/nn/random.ts";

/** What surrounds every view. It is large enough to spoil a result that reads it, and shows what is added to it. */
export const GUARD = 12345;
/** Under valgrind each buffer is a heap block with no margins, so that reading one element too far is caught. */
const IS_BARE = process.env.ROOTWARD_BARE_BUFFERS === "1";
const MARGIN = IS_BARE ? 0 : 19;
const GAP = 3;

/** Gives an element from a random number within ±2 and its place. */
type Element = (drawn: number, row: number, col: number) => number;

export const toRows = (matrix: Matrix): number[][] =>
  Array.from({ length: matrix.rows }, (_, row) => Array.from(rowOf(matrix, row)));

/** Makes the arguments of one call. The same requests give the same numbers on every back end. */
export class Operands {
  /** Every view that was made, each in a buffer of its own. */
  readonly matrices: Matrix[] = [];
  readonly packings: (Packed | Matrix)[] = [];
  readonly #kernels: Kernels;
  readonly #arena: Arena;
  readonly #random = new Random("operands");

  constructor(kernels: Kernels, arena: Arena) {
    this.#kernels = kernels;
    this.#arena = arena;
  }

  /** An unaligned view with gaps between its rows. */
  matrix(rows: number, cols: number, element: Element = (drawn) => drawn): Matrix {
    const stride = cols + GAP;
    const matrix = {
      values: this.#guarded(rows * stride - (IS_BARE && rows > 0 ? GAP : 0)),
      offset: MARGIN,
      rows,
      cols,
      stride,
    };
    for (let row = 0; row < rows; row++) {
      for (let col = 0; col < cols; col++) {
        // The numbers ±(4k + 1) / 501 never fall halfway between two bf16 or int8 codes.
        const draw = this.#below(500);
        const drawn = ((draw % 2 ? 1 : -1) * (4 * (draw >> 1) + 1)) / 501;
        matrix.values[indexOf(matrix, row, col)] = Math.fround(element(drawn, row, col));
      }
    }
    this.matrices.push(matrix);
    return matrix;
  }

  repeatedRow(rows: number, cols: number): Matrix {
    return repeated(this.matrix(1, cols), rows);
  }

  /** Indices from `lowest` up to `end`. The first is the highest allowed, and the second the lowest. */
  indices(length: number, lowest: number, end: number): Int32Array {
    return Int32Array.from({ length }, (_, i) => [end - 1, lowest][i] ?? lowest + this.#below(end - lowest));
  }

  /** A row that a kernel may leave in any state. */
  scratch(length: number): Matrix {
    const row = { values: this.#guarded(length), offset: MARGIN, rows: 1, cols: length, stride: length };
    this.packings.push(row);
    return row;
  }

  /** Room for a packed operand, not cleared. */
  room(depth: number, cols: number, precision: Precision): Packed {
    const allocate = (rows: number, length: number): Matrix => {
      return { values: this.#guarded(length), offset: MARGIN, rows, cols: length, stride: length };
    };
    const packed = allocatePacked(this.#kernels, depth, cols, precision, allocate);
    this.packings.push(packed);
    return packed;
  }

  packed(x: Matrix, transposed: boolean, precision: Precision): Packed {
    const packed = transposed ? this.room(x.cols, x.rows, precision) : this.room(x.rows, x.cols, precision);
    this.#kernels.pack(packed, x, transposed);
    return packed;
  }

  /** Whether everything around the views is as it was made. */
  guardsHold(): boolean {
    const isGuard = (value: number): boolean => value === GUARD;
    const marginsHold = ({ values }: Matrix | Packed): boolean =>
      values.subarray(0, MARGIN).every(isGuard) && values.subarray(values.length - MARGIN).every(isGuard);
    const gapsHold = ({ values, offset, rows, cols, stride }: Matrix): boolean =>
      values.subarray(offset, offset + rows * stride).every((value, i) => i % stride < cols || isGuard(value));
    return [...this.matrices, ...this.packings].every(marginsHold) && this.matrices.every(gapsHold);
  }

  #below(end: number): number {
    return Math.floor(this.#random.uniform() * end);
  }

  #guarded(length: number): Floats {
    if (IS_BARE && this.#kernels.handle.backend === "native")
      return new Float32Array(new ArrayBuffer(4 * length)).fill(GUARD);
    const { values, offset, cols } = this.#arena.matrix(1, length + 2 * MARGIN);
    return values.subarray(offset, offset + cols).fill(GUARD);
  }
}

const arenas = new WeakMap<Kernels, Arena>();

/** Lends `work` fresh operands. Their memory serves again afterwards, since WebAssembly never frees any. */
export function withOperands<T>(kernels: Kernels, work: (make: Operands) => T): T {
  const arena = arenas.get(kernels) ?? new Arena(kernels);
  arenas.set(kernels, arena);
  return arena.scoped(() => work(new Operands(kernels, arena)));
}
