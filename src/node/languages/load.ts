// Loading in Node, where a model can also be a language or `auto`.
import { RootwardError } from "../../document/errors.ts";
import { createEngine, type Engine } from "../../pipeline/engine.ts";
import { checkLoadOptions, type LoadOptions, loadEngine } from "../../pipeline/load-parser.ts";
import { createPipeline, oneEngine, type Pipeline } from "../../pipeline/pipeline.ts";
import { loadModelSync } from "../../pipeline/shared-model.ts";
import { nodeHost } from "../host.ts";
import { packageRoot } from "../package.ts";
import { openByteSource } from "../read-files.ts";
import { choosingEngines } from "./auto.ts";
import { fileOf, installedModels, isAuto, type ReadyModel } from "./ready-models.ts";
import { watched } from "./watch.ts";

const emitWarning = (message: string): void => process.emitWarning(message, "RootwardWarning");

export async function loadPipeline(model: string | URL | Uint8Array, options: LoadOptions = {}): Promise<Pipeline> {
  const { backend, precision, readers, onNotice = emitWarning } = checkLoadOptions(options);
  if (!isAuto(model)) {
    const engine = await loadEngine(nodeHost, model, options);
    // A bundle has left the detector behind.
    return createPipeline(packageRoot() ? watched(engine, onNotice) : oneEngine(engine));
  }

  const models = installedModels();
  if (models.length === 0)
    throw new RootwardError("FILE_UNREADABLE", "auto needs a ready model, and all were left out. Install them again.");
  const kernels = await nodeHost.loadKernels(backend);
  function load(ready: ReadyModel): Engine {
    const source = openByteSource(fileOf(ready));
    try {
      return createEngine(nodeHost, loadModelSync(kernels, source, precision), readers);
    } finally {
      source.close();
    }
  }
  return createPipeline(choosingEngines(models, load, onNotice));
}
