import type { TokenRun } from "../../models/segmenter/breaks.ts";
import {
  buildSegmenter,
  type Segmenter,
  type SegmenterDefinition,
  segmenterSpecsOf,
} from "../../models/segmenter/segmenter.ts";
import { Arena } from "../../nn/arena.ts";
import { type Kernels, Precision } from "../../nn/kernels.ts";
import { loadParameters, type ParameterSpec, parametersFrom } from "../../nn/parameters.ts";
import { Tape } from "../../nn/tape.ts";

export interface StoredSegmenter {
  readonly definition: SegmenterDefinition;
  floats(spec: ParameterSpec): Float32Array;
}

export interface LoadedSegmenter extends Omit<Segmenter, "breaksOf"> {
  breaksOf(runs: readonly TokenRun[]): Float32Array[];
}

export function loadSegmenter(
  kernels: Kernels,
  { definition, floats }: StoredSegmenter,
  precision: "int8" | "fp32",
  arena = new Arena(kernels),
): LoadedSegmenter {
  const values = loadParameters(kernels, segmenterSpecsOf(definition), floats, Precision[precision]);
  const segmenter = buildSegmenter(definition, parametersFrom(values));
  const tape = new Tape(kernels, arena);
  return { ...segmenter, breaksOf: (runs) => segmenter.breaksOf(tape, runs) };
}
