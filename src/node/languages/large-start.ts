// Which large ready model a run starts from, or learns from.
import { existsSync } from "node:fs";
import { UsageError } from "../../document/errors.ts";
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
function withLargeStart<Options extends Partial<TrainingOptions>>(options: Options): Options {
  const { init, set, treebanks } = options;
  const wanted = init ?? set?.language ?? (options.train === undefined ? treebanks?.[0]?.language : undefined);
  const ready = typeof wanted === "string" && readyModelNamed(wanted, true);
  if (ready) return { ...options, init: fileOfReady(ready) };
  if (init !== undefined && (existsSync(init) || languageCode(init) === null))
    return { ...options, init: fileOfModel(init, true) };
  const shared = installedModels(true).find(({ name }) => name !== DEFAULT_MODEL) ?? LARGE_MODELS[1];
  return { ...options, init: fileOfReady(shared), set: { language: languageCode(wanted), ...set } };
}

/** A small ready model is never what is meant as a teacher, but a download needs the user's word. */
function fileOfTeacher(teacher: string, large = false): string {
  if (readyModelNamed(teacher, large)?.large !== false) return fileOfModel(teacher, large);
  const remedy = "Add `large`, which downloads its transformer once, or give a model's path.";
  throw new UsageError("BAD_OPTION", `A teacher should be the large model of ${teacher}. ${remedy}`);
}

export function withLargeModels<Options extends Partial<TrainingOptions>>(options: Options): Options {
  if (typeof options?.teacher === "string")
    return { ...options, teacher: fileOfTeacher(options.teacher, options.large) };
  return options?.large === true ? withLargeStart(options) : options;
}
