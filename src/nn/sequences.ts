/**
 * Two orders for the items of several sequences, neither with padding. *Sequence order* lays the sequences end to
 * end. *Time order* has all first items, then all second items and so on, longest sequence first, so that the
 * sequences still running at a step are always the leading ones.
 */
export interface Sequences {
  readonly count: number;
  readonly rows: number;
  /** Sequence s begins at row `starts[s]` in sequence order. One more entry holds the number of rows. */
  readonly starts: Int32Array;
  /** Step t begins at row `steps[t]` in time order. One more entry holds the number of rows. */
  readonly steps: Int32Array;
  /** Gathering these rows turns sequence order into time order. */
  readonly toTimeOrder: Int32Array;
  readonly toSequenceOrder: Int32Array;
  /** The sequence that each row belongs to, in either order. */
  readonly owners: Int32Array;
  readonly ownersInTimeOrder: Int32Array;
}

export function arrangeSequences(lengths: readonly number[]): Sequences {
  const count = lengths.length;
  const starts = new Int32Array(count + 1);
  for (let sequence = 0; sequence < count; sequence++) starts[sequence + 1] = starts[sequence] + lengths[sequence];
  const rows = starts[count];

  const longestFirst = Array.from(lengths.keys()).sort((a, b) => lengths[b] - lengths[a]);
  const steps = new Int32Array((lengths[longestFirst[0]] ?? 0) + 1);
  const [toTimeOrder, toSequenceOrder, owners, ownersInTimeOrder] = [0, 1, 2, 3].map(() => new Int32Array(rows));
  for (let step = 0, row = 0; row < rows; steps[++step] = row) {
    for (const sequence of longestFirst) {
      if (lengths[sequence] <= step) break;
      const item = starts[sequence] + step;
      toTimeOrder[row] = item;
      toSequenceOrder[item] = row;
      owners[item] = ownersInTimeOrder[row++] = sequence;
    }
  }
  return { count, rows, starts, steps, toTimeOrder, toSequenceOrder, owners, ownersInTimeOrder };
}
