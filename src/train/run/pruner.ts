import { RootwardError } from "../../document/errors.ts";
import type { TransformerDefinition } from "../../models/transformer/definition.ts";
import type { Host } from "../../pipeline/host.ts";
import type { Model } from "../../pipeline/model-file.ts";
import { readWholeModel } from "../adapt/init.ts";
import { checkPrunerTransformer } from "../transformer.ts";

export async function loadPruner(host: Host, path: string, transformer?: TransformerDefinition): Promise<Model> {
  const model = await readWholeModel(host, path);
  checkPrunerTransformer(path, model.definition, transformer);
  const { family, order, loss } = model.definition.settings as { family: string; order: number; loss?: string };
  if (family === "biaffine" && order === 1 && loss === "marginal") return model;
  const remedy = "Train one with --order 1 --loss marginal, or leave out --pruner.";
  throw new RootwardError("NOT_A_PRUNER", `${path} cannot prune: it is not a first-order marginal model. ${remedy}`);
}
