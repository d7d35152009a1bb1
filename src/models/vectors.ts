// Pre-trained word vectors. Every network of a model reads the one table, and none trains it.
import * as z from "zod";
import type { Parameters } from "../nn/parameters.ts";
import type { Tensor } from "../nn/tape.ts";
import { lookupIn, wordList } from "../text/forms/vocabulary.ts";

export const VECTOR_TABLE = "vectors.table";

export const vectorData = z.object({ words: wordList(), size: z.int().min(1) });
export type VectorData = z.infer<typeof vectorData>;

export interface VectorTable {
  readonly size: number;
  readonly table: Tensor;
  /** A word's row, or −1. */
  rowOf(word: string | null): number;
}

export function buildVectorTable(parameters: Parameters, { words, size }: VectorData): VectorTable {
  return { size, table: parameters.table(VECTOR_TABLE, words.length, size, null), rowOf: lookupIn(words) };
}
