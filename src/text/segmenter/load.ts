import { Arena } from "../../nn/arena.ts";
import { type Kernels, Precision } from "../../nn/kernels.ts";
import { loadParameters, type ParameterSpec, type ParameterValues, parametersFrom } from "../../nn/parameters.ts";
import { Tape } from "../../nn/tape.ts";
import type { TokenRun } from "./breaks.ts";
import { buildSegmenter, type Segmenter, type SegmenterDefinition, segmenterSpecsOf } from "./segmenter.ts";

export interface StoredSegmenter {
  readonly definition: SegmenterDefinition;
  floats(spec: ParameterSpec): Float32Array;
}

export interface LoadedSegmenter extends Omit<Segmenter, "breaksOf"> {
  breaksOf(runs: readonly TokenRun[]): Float32Array[];
}

/** Plain data over shared memory, from which any thread can make the segmenter. */
export interface SharedSegmenter {
  definition: SegmenterDefinition;
  values: ParameterValues;
}

export function shareSegmenter(
  kernels: Kernels,
  { definition, floats }: StoredSegmenter,
  precision: "int8" | "fp32",
): SharedSegmenter {
  return { definition, values: loadParameters(kernels, segmenterSpecsOf(definition), floats, Precision[precision]) };
}

export function loadSegmenter(
  kernels: Kernels,
  { definition, values }: SharedSegmenter,
  arena = new Arena(kernels),
): LoadedSegmenter {
  const segmenter = buildSegmenter(definition, parametersFrom(values));
  const tape = new Tape(kernels, arena);
  tape.hasFixedWeights = true;
  return { ...segmenter, breaksOf: (runs) => segmenter.breaksOf(tape, runs) };
}
