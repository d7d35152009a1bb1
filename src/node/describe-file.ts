import { describeModel, type ParserInfo } from "../pipeline/info.ts";
import type { LoadOptions } from "../pipeline/load-parser.ts";
import { readModel, storedSpecsOf } from "../pipeline/model-file.ts";
import { modelPath } from "./host.ts";
import { loadKernels } from "./kernels.ts";
import { openModelFile, reading } from "./model-parts.ts";

/** The file is read and checked, but not loaded as a parser, which might first have to download a transformer. */
export function describeModelFile(path: string, { backend = "auto", large }: LoadOptions): ParserInfo {
  return reading(openModelFile(modelPath(path, large)), (source) => {
    const model = readModel(source);
    for (const spec of storedSpecsOf(model)) model.floats(spec);
    return describeModel(model, loadKernels(backend), "int8");
  });
}
