import type { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { Tape } from "../../nn/tape.ts";
import type { TokenRun } from "./breaks.ts";
import type { Segmenter } from "./segmenter.ts";

/** A segmenter with the working memory of one thread. */
export interface LoadedSegmenter extends Omit<Segmenter, "breaksOf"> {
  breaksOf(runs: readonly TokenRun[]): Float32Array[];
}

export function loadSegmenter(segmenter: Segmenter, kernels: Kernels, arena: Arena): LoadedSegmenter {
  const tape = new Tape(kernels, arena);
  tape.hasFixedWeights = true;
  return { ...segmenter, breaksOf: (runs) => segmenter.breaksOf(tape, runs) };
}
