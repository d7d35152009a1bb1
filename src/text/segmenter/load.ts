import type { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { Tape } from "../../nn/tape.ts";
import type { Rating } from "./multiword.ts";
import type { BreakChooser, Segmenter } from "./segmenter.ts";
import type { Tokens } from "./tokens.ts";

/** What a transformer adds to a segmenter. */
export interface Choosers {
  /** Gives a rating for each token of the sentences, which chooses among the ways to split it. */
  ratingsOf?(sentences: readonly (readonly string[])[]): Rating[];
  chooseBreaks?: BreakChooser;
}

/** A segmenter with the working memory of one thread. */
export interface LoadedSegmenter extends Omit<Segmenter, "breaksOf">, Pick<Choosers, "ratingsOf"> {
  breaksOf(runs: readonly Tokens[]): Float32Array[];
}

export function loadSegmenter(
  segmenter: Segmenter,
  kernels: Kernels,
  arena: Arena,
  { ratingsOf, chooseBreaks }: Choosers = {},
): LoadedSegmenter {
  const tape = new Tape(kernels, arena);
  tape.hasFixedWeights = true;
  return { ...segmenter, ratingsOf, breaksOf: (runs) => segmenter.breaksOf(tape, runs, chooseBreaks) };
}
