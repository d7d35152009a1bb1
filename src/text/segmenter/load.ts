import type { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { Tape } from "../../nn/tape.ts";
import type { Rating } from "./multiword.ts";
import type { Segmenter } from "./segmenter.ts";
import type { Tokens } from "./tokens.ts";

/** A segmenter with the working memory of one thread. */
export interface LoadedSegmenter extends Omit<Segmenter, "breaksOf"> {
  breaksOf(runs: readonly Tokens[]): Float32Array[];
  /** A model with a chooser gives a rating for each token of the sentences. */
  ratingsOf?(sentences: readonly (readonly string[])[]): Rating[];
}

export function loadSegmenter(segmenter: Segmenter, kernels: Kernels, arena: Arena): LoadedSegmenter {
  const tape = new Tape(kernels, arena);
  tape.hasFixedWeights = true;
  return { ...segmenter, breaksOf: (runs) => segmenter.breaksOf(tape, runs) };
}
