import type { Kernels } from "./kernels.ts";
import { type Matrix, matrixOf } from "./matrix.ts";

const CACHE_LINE = 16;
const FIRST_SLAB_LENGTH = 1 << 18;

/** An arena hands out the memory for one batch's activations in order, and takes it all back at once. */
export class Arena {
  readonly #kernels: Kernels;
  readonly #slabs: Matrix[] = [];
  #slab = 0;
  #used = 0;

  constructor(kernels: Kernels) {
    this.#kernels = kernels;
  }

  /** Allocates a matrix without clearing it, so it holds whatever was last in its memory. */
  readonly matrix = (rows: number, cols: number): Matrix => {
    const length = rows * cols + (-(rows * cols) & (CACHE_LINE - 1));
    while (this.#used + length > this.#currentSlab(length).cols) {
      this.#slab++;
      this.#used = 0;
    }
    const { values, offset } = this.#slabs[this.#slab];
    this.#used += length;
    return matrixOf(values, rows, cols, offset + this.#used - length);
  };

  /** Allocates doubles for JavaScript's own use, likewise without clearing them. */
  doubles(length: number): Float64Array {
    const { values, offset } = this.matrix(2, length);
    return new Float64Array(values.buffer, values.byteOffset + offset * values.BYTES_PER_ELEMENT, length);
  }

  /** Takes back whatever `work` allocates, so that the same memory, still in the cache, serves again. */
  scoped<T>(work: () => T): T {
    const slab = this.#slab;
    const used = this.#used;
    try {
      return work();
    } finally {
      this.#slab = slab;
      this.#used = used;
    }
  }

  /** Slabs grow geometrically, so their total stays within a small multiple of the largest batch. */
  #currentSlab(wanted: number): Matrix {
    if (this.#slab === this.#slabs.length) {
      const grown = Math.ceil(1.5 * (this.#slabs.at(-1)?.cols ?? FIRST_SLAB_LENGTH));
      this.#slabs.push(this.#kernels.allocate(1, Math.max(wanted, grown)));
    }
    return this.#slabs[this.#slab];
  }
}
