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
  const longestFirst = Int32Array.from(lengths.keys()).sort((a, b) => lengths[b] - lengths[a]);
  const sequences = {
    count,
    rows,
    starts,
    steps: new Int32Array(count === 0 ? 1 : lengths[longestFirst[0]] + 1),
    toTimeOrder: new Int32Array(rows),
    toSequenceOrder: new Int32Array(rows),
    owners: new Int32Array(rows),
    ownersInTimeOrder: new Int32Array(rows),
  };
  interleave(sequences, longestFirst);
  return sequences;
}

function interleave(sequences: Sequences, longestFirst: Int32Array): void {
  const { count, rows, starts, steps, toTimeOrder, toSequenceOrder, owners, ownersInTimeOrder } = sequences;
  for (let step = 0, row = 0; row < rows; steps[++step] = row) {
    for (let rank = 0; rank < count; rank++) {
      const sequence = longestFirst[rank];
      const item = starts[sequence] + step;
      if (item >= starts[sequence + 1]) break;
      toTimeOrder[row] = item;
      toSequenceOrder[item] = row;
      owners[item] = ownersInTimeOrder[row++] = sequence;
    }
  }
}
