// Runs in an emulated or instrumented Node: the kernel suite on every instruction set of the addon that is named, reported as JSON.
import { createRequire } from "node:module";
import { type Addon, nativeKernels } from "../../src/nn/native-kernels.ts";
import { kernelSuite } from "./kernel-suite.ts";

const [addonPath, titlePattern = ""] = process.argv.slice(2);
const addon: Addon = createRequire(import.meta.url)(addonPath);

const report = Object.keys(addon.instructionSets).map((instructionSet) => {
  const kernels = nativeKernels(addon, instructionSet);
  const chosen = kernelSuite.filter(([title]) => new RegExp(titlePattern).test(title));
  const outcomes = chosen.map(([title, check]) => {
    try {
      check(kernels);
      return [title, "passed"];
    } catch (error) {
      return [title, String(error)];
    }
  });
  return [instructionSet, Object.fromEntries(outcomes)];
});
console.log(JSON.stringify(Object.fromEntries(report)));
