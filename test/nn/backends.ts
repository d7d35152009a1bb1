import { existsSync } from "node:fs";
import type { Kernels } from "../../src/nn/kernels.ts";
import { nativeKernels } from "../../src/nn/native-kernels.ts";
import { loadAddon, loadKernels } from "../../src/node/kernels.ts";
import { packagePath } from "../../src/node/package.ts";

const hasAddon = existsSync(packagePath("prebuilds", `${process.platform}-${process.arch}.node`));

/** The default first; none on a platform without an addon. */
export const instructionSets = hasAddon ? Object.keys(loadAddon().instructionSets) : [];

/** Every compiled back end that this computer can run. */
export const backends: [name: string, kernels: Kernels][] = [
  ["wasm", loadKernels("wasm")],
  ...instructionSets.map((name): [string, Kernels] => [name, nativeKernels(loadAddon(), name)]),
];
