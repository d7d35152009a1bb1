// The three networks start their parameters alike, as the authors' nlpnet does.
import { createLinear, type Layer } from "../../nn/linear.ts";
import { type Initializer, type Parameters, uniform } from "../../nn/parameters.ts";

export const EMBEDDING_VALUES: Initializer = uniform(0.1);

export const scaledBy = (count: number): Initializer => uniform(2.38 / Math.sqrt(count));

/** `fanIn` is more than `inputs` where the layer is one block of a wider matrix. */
export function createDense(
  parameters: Parameters,
  inputs: number,
  outputs: number,
  { fanIn = inputs, bias = true }: { fanIn?: number; bias?: boolean } = {},
): Layer {
  return createLinear(parameters, inputs, outputs, { weights: scaledBy(fanIn), bias: bias ? scaledBy(outputs) : null });
}
