import type { Layer } from "./linear.ts";
import { all, type Parameters } from "./parameters.ts";

/** Row by row, y = gain ⊙ (x − mean) / √(variance + ε) + bias (Ba et al. 2016). */
export function createLayerNorm(parameters: Parameters, size: number, epsilon: number): Layer {
  const gain = parameters.table("gain", 1, size, all(1));
  const bias = parameters.table("bias", 1, size, all(0));
  return (tape, x) => {
    const y = tape.tensor(x.value.rows, size);
    tape.kernels.layerNorm(y.value, x.value, gain.value, bias.value, epsilon);
    return tape.record(y, (dy) => {
      const [dx, dGain, dBias] = [x, gain, bias].map(({ value, gradient }) => gradient ?? tape.zeros(value.rows, size));
      tape.kernels.layerNormBackward(dx, dGain, dBias, x.value, gain.value, dy, epsilon);
    });
  };
}
