import { RootwardError } from "../document/errors.ts";
import { bytesSource } from "../formats/safetensors.ts";
import type { TransformerDefinition } from "../models/transformer/definition.ts";
import type { Host } from "../pipeline/host.ts";
import { type Model, readModel } from "../pipeline/model-file.ts";
import { checkPrunerTransformer } from "./transformer.ts";

/** Reads the whole file, since its values are needed again when the run ends. */
export async function loadPruner(host: Host, path: string, transformer?: TransformerDefinition): Promise<Model> {
  const source = await host.openModel(path);
  let model: Model;
  try {
    model = readModel(bytesSource(source.read(0, source.size), path));
  } finally {
    source.close();
  }
  checkPrunerTransformer(path, model.definition, transformer);
  const { family, order, loss } = model.definition.settings as { family: string; order: number; loss?: string };
  if (family === "biaffine" && order === 1 && loss === "marginal") return model;
  const remedy = "Train one with --order 1 --loss marginal, or leave out --pruner.";
  throw new RootwardError("NOT_A_PRUNER", `${path} cannot prune: it is not a first-order marginal model. ${remedy}`);
}
