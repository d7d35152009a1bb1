// Which large ready model a run starts from, or learns from.
import { UsageError } from "../../document/errors.ts";
import { englishName } from "../../document/language-names.ts";
import { quote } from "../../document/messages.ts";
import type { TrainingOptions } from "../../train/options.ts";
import {
  fileOfModel,
  fileOfReady,
  installedModels,
  isFile,
  LARGE_MODELS,
  languageCode,
  type ReadyModel,
  readyModelNamed,
  smallModelOf,
} from "./ready-models.ts";

/** Every model of the shared network holds all of it. One that needs no small model is the quickest to put together. */
function fileOfSharedNetwork(): string {
  const sharing = (models: readonly ReadyModel[]): ReadyModel[] => models.filter(({ hasOwnNetwork }) => !hasOwnNetwork);
  const installed = sharing(installedModels(true));
  return fileOfReady(installed.find((model) => !smallModelOf(model.code)) ?? installed[0] ?? sharing(LARGE_MODELS)[0]);
}

function codeOfNewLanguage(init: string): string {
  const code = isFile(init) ? null : languageCode(init);
  if (code !== null && englishName(code)) return code;
  const problem = `With \`large\`, \`init\` names a language, and ${quote(init)} is ${isFile(init) ? "a file" : "none"}.`;
  throw new UsageError("BAD_OPTION", `${problem} Give a language's code, such as de or hu, or leave out \`large\`.`);
}

/**
 * With `large`, `init` becomes the file of its language's large model. A language that has none gets the shared network,
 * and its own code in the settings, so that training keeps nothing of the language whose file it reads.
 */
function withLargeStart<Options extends Partial<TrainingOptions>>(options: Options): Options {
  const { init, set, train, treebanks } = options;
  const stated = set?.language ?? (train === undefined ? treebanks?.[0]?.language : undefined);
  const ready = readyModelNamed(String(init ?? stated ?? ""), true);
  if (ready) return { ...options, init: fileOfReady(ready) };
  const language = init === undefined ? languageCode(stated) : codeOfNewLanguage(init);
  return { ...options, init: fileOfSharedNetwork(), set: { language, ...set } };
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
