import { dropout } from "../../nn/operations.ts";
import { arrangeSequences, type Sequences } from "../../nn/sequences.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import type { Example } from "../network.ts";

export interface DropoutSettings {
  dropout: number;
  dropoutMask: "sentence" | "element";
}

/** Sentences as rows. Each sentence has a row for the root, then one for each word. */
export interface Batch extends Sequences {
  readonly examples: readonly Example[];
  /** The forms are in sequence order, with null for each root. */
  readonly forms: readonly (string | null)[];
  /** What the model's transformer, if it has one, gave these rows. */
  readonly vectors?: Tensor;
  /** The model's dropout, for a tensor with these rows. */
  drop(tape: Tape, x: Tensor): Tensor;
  dropInTimeOrder(tape: Tape, x: Tensor): Tensor;
}

export function batchOf(
  examples: readonly Example[],
  { dropout: rate, dropoutMask }: DropoutSettings,
  vectors?: Tensor,
): Batch {
  const lengths = Array.from(examples, ({ forms }) => forms.length + 1);
  const { count, rows, starts, steps, toTimeOrder, toSequenceOrder, owners, ownersInTimeOrder } =
    arrangeSequences(lengths);
  const sharesMasks = dropoutMask === "sentence";
  // A spread would give batches several shapes, and V8 would compile all that reads them again for each.
  return {
    count,
    rows,
    starts,
    steps,
    toTimeOrder,
    toSequenceOrder,
    owners,
    ownersInTimeOrder,
    examples,
    vectors,
    forms: perRow(examples, (example) => example.forms, null),
    drop: (tape, x) => dropout(tape, x, rate, sharesMasks ? owners : null),
    dropInTimeOrder: (tape, x) => dropout(tape, x, rate, sharesMasks ? ownersInTimeOrder : null),
  };
}

/** A column of the examples, spread over the rows of their batch. */
export function perRow<T>(examples: readonly Example[], column: (example: Example) => readonly T[], root: T): T[] {
  const rows: T[] = [];
  for (const example of examples) rows.push(root, ...column(example));
  return rows;
}
