// Which large ready model a run starts from.
import { existsSync } from "node:fs";
import type { TrainingOptions } from "../../train/options.ts";
import {
  DEFAULT_MODEL,
  fileOfModel,
  fileOfReady,
  installedModels,
  LARGE_MODELS,
  languageCode,
  readyModelNamed,
} from "./ready-models.ts";

/**
 * With `large`, `init` becomes the file of its language's large model. A language that has none gets that of any model of
 * the shared network, and its own code in the settings, so that training keeps nothing of the other language.
 */
export function withLargeStart<Options extends Partial<TrainingOptions>>(options: Options): Options {
  if (options?.large !== true) return options;
  const { init, set, treebanks } = options;
  const wanted = init ?? set?.language ?? (options.train === undefined ? treebanks?.[0]?.language : undefined);
  const ready = typeof wanted === "string" && readyModelNamed(wanted, true);
  if (ready) return { ...options, init: fileOfReady(ready) };
  if (init !== undefined && (existsSync(init) || languageCode(init) === null))
    return { ...options, init: fileOfModel(init, true) };
  const shared = installedModels(true).find(({ name }) => name !== DEFAULT_MODEL) ?? LARGE_MODELS[1];
  return { ...options, init: fileOfReady(shared), set: { language: languageCode(wanted), ...set } };
}
