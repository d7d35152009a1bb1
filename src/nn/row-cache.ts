// Rows that depend on a key alone, such as a word's embedding, are computed once for each key.
import { StringIndex } from "../document/string-index.ts";
import { copy } from "./kernels.ts";
import { type Matrix, rowsOf } from "./matrix.ts";
import { gatherRows } from "./operations.ts";
import { constant, type Tape, type Tensor } from "./tape.ts";

type Key = string | null;
export type RowFunction = (tape: Tape, keys: readonly Key[]) => Tensor;

/** Row `rows[i]` of the table belongs to the i-th key. */
export interface KeptRows {
  readonly table: Matrix;
  readonly rows: Int32Array;
}

/** Finds the row of each key. A key that the index lacks gets the next free row, and is listed in `added`. */
function assignRows(keys: readonly Key[], index: StringIndex): { rows: Int32Array; added: Key[] } {
  const rows = new Int32Array(keys.length);
  const added: Key[] = [];
  for (let at = 0; at < keys.length; at++) {
    rows[at] = index.find(keys[at]);
    if (rows[at] >= 0) continue;
    rows[at] = index.add(keys[at]);
    added.push(keys[at]);
  }
  return { rows, added };
}

export function onceInBatch(compute: RowFunction): RowFunction {
  return (tape, keys) => {
    const { rows, added } = assignRows(keys, new StringIndex(keys.length));
    return gatherRows(tape, compute(tape, added), rows);
  };
}

/**
 * Keeps the rows of up to `capacity` keys from batch to batch, and starts afresh when it is full. It gives null if the
 * tape's weights may change, or if a batch would fill much of it.
 */
export function keptRows(
  compute: RowFunction,
  capacity: number,
): (tape: Tape, keys: readonly Key[]) => KeptRows | null {
  const index = new StringIndex(capacity);
  let table: Matrix | undefined;
  return (tape, keys) => {
    if (!tape.hasFixedWeights || keys.length > capacity / 3) return null;
    if (index.size + keys.length > capacity) index.clear();
    const first = index.size;
    const { rows, added } = assignRows(keys, index);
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
export function cached(compute: RowFunction): RowFunction {
  const [inBatch, recall] = [onceInBatch(compute), keptRows(compute, CACHED_ROWS)];
  return (tape, keys) => {
    const kept = recall(tape, keys);
    return kept ? gatherRows(tape, constant(kept.table), kept.rows) : inBatch(tape, keys);
  };
}
