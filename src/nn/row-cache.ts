// Rows that depend on a key alone, such as a word's embedding, are computed once for each key.
import { copy } from "./kernels.ts";
import { type Matrix, rowsOf } from "./matrix.ts";
import { gatherRows } from "./operations.ts";
import { constant, type Tape, type Tensor } from "./tape.ts";

export type RowFunction<Key> = (tape: Tape, keys: readonly Key[]) => Tensor;

/** Row `rows[i]` of the table belongs to the i-th key. */
export interface KeptRows {
  readonly table: Matrix;
  readonly rows: Int32Array;
}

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
 * Keeps the rows of up to `capacity` keys from batch to batch, and starts afresh when it is full. It gives null if the
 * tape's weights may change, or if a batch would fill much of it.
 */
export function keptRows(
  compute: RowFunction<string | null>,
  capacity: number,
): (tape: Tape, keys: readonly (string | null)[]) => KeptRows | null {
  const rowOf = new Map<string | null, number>();
  let table: Matrix | undefined;
  return (tape, keys) => {
    if (!tape.hasFixedWeights || keys.length > capacity / 3) return null;
    if (rowOf.size + keys.length > capacity) rowOf.clear();
    const first = rowOf.size;
    const { rows, added } = assignRows(keys, rowOf);
    if (table && added.length === 0) return { table, rows };
    return tape.transient(() => {
      const computed = compute(tape, added).value;
      table ??= tape.kernels.allocate(capacity, computed.cols);
      copy(tape.kernels, rowsOf(table, first, computed.rows), computed);
      return { table, rows };
    });
  };
}

/** The commonest few thousand forms make up nine tenths of any text. */
const CACHED_ROWS = 12_288;

/** Computes each key's row once in a batch, and keeps it for later batches where it can. */
export function cached(compute: RowFunction<string | null>): RowFunction<string | null> {
  const [inBatch, recall] = [onceInBatch(compute), keptRows(compute, CACHED_ROWS)];
  return (tape, keys) => {
    const kept = recall(tape, keys);
    return kept ? gatherRows(tape, constant(kept.table), kept.rows) : inBatch(tape, keys);
  };
}
