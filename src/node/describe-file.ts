import type { Backend } from "../pipeline/host.ts";
import { describeModel, type ParserInfo } from "../pipeline/info.ts";
import { readModel, storedSpecsOf } from "../pipeline/model-file.ts";
import { modelPath } from "./host.ts";
import { loadKernels } from "./kernels.ts";
import { openByteSource } from "./read-files.ts";

/** The file is read and checked, but not loaded as a parser, which might first have to download a transformer. */
export function describeModelFile(path: string, backend: Backend = "auto"): ParserInfo {
  const source = openByteSource(modelPath(path));
  try {
    const model = readModel(source);
    for (const spec of storedSpecsOf(model)) model.floats(spec);
    return describeModel(model, loadKernels(backend), "int8");
  } finally {
    source.close();
  }
}
