// The models that ship in the package, and the names that stand for them.
import { existsSync, statSync } from "node:fs";
import { RootwardError, UsageError } from "../../document/errors.ts";
import { englishName } from "../../document/language-names.ts";
import { quote } from "../../document/messages.ts";
import { packagePath } from "../package.ts";
import { LANGUAGES_WITH_BOTH, LANGUAGES_WITH_LARGE, type ReadyLanguage } from "./ready-languages.ts";

export interface ReadyModel extends ReadyLanguage {
  /** A large model runs a transformer, which is downloaded when it is first used. */
  large: boolean;
}

/** With no model named, this one takes all text that is not plainly in another language. */
export const DEFAULT_MODEL = "english";
export const READY_LICENCE = "CC BY-SA 4.0";
/** This stands for whichever ready model suits each paragraph. */
export const AUTO = "auto";

export const SMALL_MODELS: readonly ReadyModel[] = LANGUAGES_WITH_BOTH.map((own) => ({ ...own, large: false }));
export const LARGE_MODELS: readonly ReadyModel[] = [...LANGUAGES_WITH_BOTH, ...LANGUAGES_WITH_LARGE].map((own) => ({
  ...own,
  large: true,
}));

export const fileOf = ({ name, large }: ReadyModel): string =>
  large ? packagePath("models", "large", `${name}.safetensors.gz`) : packagePath("models", `${name}.safetensors`);

export const sharedFile = (): string => packagePath("models", "large", "shared.safetensors");

export const smallModelOf = (code: string): ReadyModel | undefined => SMALL_MODELS.find((own) => own.code === code);

/** A large model's file holds only what it does not borrow from these: the shared network, and its small model. */
export function lendersOf(model: ReadyModel): string[] {
  if (!model.large) return [];
  const small = smallModelOf(model.code);
  return [...(model.hasOwnNetwork ? [] : [sharedFile()]), ...(small ? [fileOf(small)] : [])];
}

const missingFileOf = (model: ReadyModel): string | undefined =>
  [fileOf(model), ...lendersOf(model)].find((file) => !existsSync(file));

/** A deployment may have left some of the ready models out. */
export const installedModels = (large = false): ReadyModel[] =>
  (large ? LARGE_MODELS : SMALL_MODELS).filter((model) => !missingFileOf(model));

/** Makes `de`, `ger`, `deu`, `de-AT` and `de_AT` one, or gives null for what is no language tag. */
export function languageCode(tag: unknown): string | null {
  const [, code] = /^([a-z]{2,3})(?:[-_](?:[a-z]{2}|han[st]|latn|cyrl|arab|\d{3}))*$/i.exec(String(tag)) ?? [];
  return code ? Intl.getCanonicalLocales(code)[0] : null;
}

/** A file comes before a name, but a folder does not: people keep their German text in `de/`. */
export const isFile = (path: string): boolean => existsSync(path) && !statSync(path).isDirectory();

export const isAuto = (model: unknown): boolean =>
  typeof model === "string" && model.toLowerCase() === AUTO && !isFile(model);

export const speaks = ({ code, alias }: ReadyLanguage, wanted: string | null): boolean =>
  code === wanted || alias === wanted;

/** The language of the ready models that a tag or an English name stands for, such as `de-AT` or `Scottish Gaelic`. */
export function languageNamed(word: string): ReadyLanguage | undefined {
  const [code, name] = [languageCode(word), word.toLowerCase().replace(/[\s_-]+/g, " ")];
  return (
    LARGE_MODELS.find((own) => speaks(own, code) || own.name.replace("_", " ") === name) ??
    LARGE_MODELS.find((own) => englishName(own.code)?.toLowerCase() === name)
  );
}

/** The ready model that a code or name stands for, unless a file is called that. It is the small one if there is one. */
export function readyModelNamed(word: string, large = false): ReadyModel | undefined {
  const code = isFile(word) ? undefined : languageNamed(word)?.code;
  return [...(large ? [] : SMALL_MODELS), ...LARGE_MODELS].find((model) => model.code === code);
}

export function fileOfReady(ready: ReadyModel): string {
  const missing = missingFileOf(ready);
  if (!missing) return fileOf(ready);
  const problem = `The ${ready.large ? "large " : ""}model ${ready.name} has been left out of this installation.`;
  throw new RootwardError("FILE_UNREADABLE", `${problem} Name one that rootward models lists, or put ${missing} back.`);
}

/** The file of a model that is given by its code, name or path. */
export function fileOfModel(word: string, large = false): string {
  if (isAuto(word))
    throw new UsageError("BAD_OPTION", "auto picks a model for each paragraph, but here one is needed, such as de.");
  const ready = readyModelNamed(word, large);
  if (ready) return fileOfReady(ready);
  if (!existsSync(word) && /^\p{L}+$/u.test(word)) {
    const problem = `Cannot read ${word}: there is no such file, and no ready model is called ${quote(word)}.`;
    const codes = (large ? LARGE_MODELS : SMALL_MODELS).map(({ code }) => code).join(", ");
    const remedy = `Give a model's path, or one of ${codes}, or ${AUTO}. rootward models lists all the languages.`;
    throw new RootwardError("FILE_UNREADABLE", `${problem} ${remedy}`);
  }
  if (large) throw new UsageError("BAD_OPTION", `\`large\` chooses among the ready models, and ${word} is a file.`);
  return word;
}

/** Every file that parsing with the model may read. With no model named, those are all the ready ones of a size. */
export function filesOfModel(word: string | undefined, large = false): string[] {
  const isChosen = word === undefined || isAuto(word);
  const models = isChosen ? installedModels(large) : [readyModelNamed(word, large)].flatMap((own) => own ?? []);
  const files = isChosen ? models.map(fileOf) : [fileOfModel(word, large)];
  return [...files, ...new Set(models.flatMap(lendersOf))];
}
