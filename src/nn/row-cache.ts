// Rows that depend on a key alone, such as a word's embedding, are computed once for each key.
import { copy, type Kernels } from "./kernels.ts";
import { type Matrix, rowsOf } from "./matrix.ts";
import { gatherRows } from "./operations.ts";
import { constant, type Tape, type Tensor } from "./tape.ts";

export type RowFunction<Key> = (tape: Tape, keys: readonly Key[]) => Tensor;

/** The cache holds this many rows, since the commonest few thousand forms make up nine tenths of any text. */
const CAPACITY = 12_288;

/** Finds the row of each key. A key that `rowOf` lacks gets the next free row, and is listed in `added`. */
function assignRows<Key>(keys: readonly Key[], rowOf: Map<Key, number>): { rows: Int32Array; added: Key[] } {
  const rows = new Int32Array(keys.length);
  const added: Key[] = [];
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    const row = rowOf.get(key);
    rows[index] = row ?? rowOf.size;
    if (row !== undefined) continue;
    added.push(key);
    rowOf.set(key, rowOf.size);
  }
  return { rows, added };
}

export function onceInBatch<Key>(compute: RowFunction<Key>): RowFunction<Key> {
  return (tape, keys) => {
    const { rows, added } = assignRows(keys, new Map());
    return gatherRows(tape, compute(tape, added), rows);
  };
}

/**
 * Computes each key's row once in a batch, and keeps it for later batches if the tape's weights are fixed. A full cache
 * starts afresh.
 */
export function cached(compute: RowFunction<string | null>): RowFunction<string | null> {
  const inBatch = onceInBatch(compute);
  const rowOf = new Map<string | null, number>();
  let store: Matrix | undefined;

  function keep(kernels: Kernels, computed: Matrix, first: number): Matrix {
    store ??= kernels.allocate(CAPACITY, computed.cols);
    copy(kernels, rowsOf(store, first, computed.rows), computed);
    return store;
  }

  return (tape, keys) => {
    if (!tape.hasFixedWeights || keys.length > CAPACITY / 4) return inBatch(tape, keys);
    if (rowOf.size + keys.length > CAPACITY) rowOf.clear();
    const first = rowOf.size;
    const { rows, added } = assignRows(keys, rowOf);
    const filled = added.length > 0 || !store ? keep(tape.kernels, compute(tape, added).value, first) : store;
    return gatherRows(tape, constant(filled), rows);
  };
}
