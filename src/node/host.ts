import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { UsageError } from "../document/errors.ts";
import type { Host } from "../pipeline/host.ts";
import { usableCores } from "./cores.ts";
import { loadKernels } from "./kernels.ts";
import { fileOfModel } from "./languages/ready-models.ts";
import { openModelFile } from "./model-parts.ts";
import { packagePath, packageRoot } from "./package.ts";

/** Beyond this, the one thread that reads and writes cannot keep the others busy. */
const MAX_DEFAULT_THREADS = 8;

/** A job's garbage dies young, so a quarter of V8's usual nursery is nearly as fast, and spares 36 MB a thread. */
const NURSERY_MEGABYTES = 12;

export function pathOf(location: string | URL): string {
  if (typeof location === "string") return location;
  if (location.protocol === "file:") return fileURLToPath(location);
  throw new UsageError("NOT_A_FILE", `${location.href} is not a file. Fetch the model, and pass its bytes.`);
}

export const modelPath = (model: string | URL, large = false): string =>
  typeof model === "string" ? fileOfModel(model, large) : pathOf(model);

export const nodeHost: Host = {
  yieldTurn: () => new Promise(setImmediate),
  get defaultThreads() {
    return packageRoot() ? Math.min(usableCores(), MAX_DEFAULT_THREADS) : 1;
  },
  loadKernels: async (backend) =>
    packageRoot() || backend === "native"
      ? loadKernels(backend)
      : (await import("./embedded-kernels.ts")).loadEmbeddedKernels(),
  openModel: async (model) => openModelFile(modelPath(model)),
  async openTransformer({ source }, location, controls) {
    const [hub, loader] = await Promise.all([
      import("./hub/transformers.ts"),
      import("../pipeline/load-transformer.ts"),
    ]);
    const files = await hub.findTransformerAgain(source, location === null ? null : pathOf(location), controls);
    return loader.openTransformer(nodeHost, files);
  },
  // `parse` is synchronous, and plain text should not wait for these libraries to load.
  loadReader(name) {
    const file = name === "html" || name === "markdown" ? `${name}-reader.js` : "markup.js";
    return packageRoot() ? createRequire(import.meta.url)(packagePath("dist", file))[name] : undefined;
  },
  async startWorkers(setup, threads, options) {
    // In a bundle the pool's library may fail to load, with an error that names no remedy. So packagePath is asked first, whose error does.
    packagePath("dist", "worker.js");
    return (await import("./pool.ts")).startPool({
      ...options,
      script: "worker.js",
      setup,
      threads,
      nurseryMegabytes: NURSERY_MEGABYTES,
    });
  },
};
