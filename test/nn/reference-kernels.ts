export { referenceKernels } from "../../src/nn/reference-kernels.ts";
