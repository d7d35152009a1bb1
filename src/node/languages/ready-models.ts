// The models that ship in the package, and the names that stand for them.
import { existsSync, statSync } from "node:fs";
import { RootwardError, UsageError } from "../../document/errors.ts";
import { quote } from "../../document/messages.ts";
import { packagePath } from "../package.ts";

export interface ReadyModel {
  code: string;
  name: string;
  /** The treebank whose conventions it follows, as UDPipe spells it. */
  treebank: string;
}

/** With no model named, this one takes all text that is not plainly in another language. */
export const DEFAULT_MODEL = "english";
export const READY_LICENCE = "CC BY-SA 4.0";
/** This stands for whichever ready model suits each paragraph. */
export const AUTO = "auto";

export const READY_MODELS: readonly ReadyModel[] = [
  { code: "en", name: "english", treebank: "ewt" },
  { code: "zh", name: "chinese", treebank: "gsdsimp" },
  { code: "nl", name: "dutch", treebank: "alpino" },
  { code: "fr", name: "french", treebank: "gsd" },
  { code: "de", name: "german", treebank: "gsd" },
  { code: "it", name: "italian", treebank: "markit" },
  { code: "ja", name: "japanese", treebank: "gsd" },
  { code: "ko", name: "korean", treebank: "gsd" },
  { code: "pt", name: "portuguese", treebank: "bosque" },
  { code: "ru", name: "russian", treebank: "gsd" },
  { code: "es", name: "spanish", treebank: "gsd" },
  { code: "sv", name: "swedish", treebank: "talbanken" },
];

export const fileOf = ({ name }: ReadyModel): string => packagePath("models", `${name}.safetensors`);

/** A deployment may have left some of the ready models out. */
export const installedModels = (): ReadyModel[] => READY_MODELS.filter((model) => existsSync(fileOf(model)));

/** Makes `de`, `ger`, `deu`, `de-AT` and `de_AT` one, or gives null for what is no language tag. */
export function languageCode(tag: unknown): string | null {
  const [, code] = /^([a-z]{2,3})(?:[-_](?:[a-z]{2}|han[st]|\d{3}))*$/i.exec(String(tag)) ?? [];
  return code ? Intl.getCanonicalLocales(code)[0] : null;
}

/** A file comes before a name, but a folder does not: people keep their German text in `de/`. */
const isFile = (path: string): boolean => existsSync(path) && !statSync(path).isDirectory();

export const isAuto = (model: unknown): boolean =>
  typeof model === "string" && model.toLowerCase() === AUTO && !isFile(model);

/** The ready model that a code or name stands for, unless a file is called that. */
export function readyModelNamed(word: string): ReadyModel | undefined {
  if (isFile(word)) return undefined;
  return READY_MODELS.find(({ code, name }) => name === word.toLowerCase() || code === languageCode(word));
}

function fileOfReady(ready: ReadyModel): string {
  if (existsSync(fileOf(ready))) return fileOf(ready);
  const problem = `The model ${ready.name} has been left out of this installation.`;
  const remedy = `Name one that rootward models lists, or put ${fileOf(ready)} back.`;
  throw new RootwardError("FILE_UNREADABLE", `${problem} ${remedy}`);
}

/** The file of a model that is given by its code, name or path. */
export function fileOfModel(word: string): string {
  if (isAuto(word))
    throw new UsageError("BAD_OPTION", "auto picks a model for each paragraph, but here one is needed, such as de.");
  const ready = readyModelNamed(word);
  if (ready) return fileOfReady(ready);
  if (existsSync(word) || !/^\p{L}+$/u.test(word)) return word;
  const codes = READY_MODELS.map(({ code }) => code).join(", ");
  const problem = `Cannot read ${word}: there is no such file, and no ready model is called ${quote(word)}.`;
  throw new RootwardError("FILE_UNREADABLE", `${problem} Give a model's path, or one of ${codes}, or ${AUTO}.`);
}

export const defaultModelFile = (): string => fileOfReady(READY_MODELS[0]);

/** Every file that parsing with the model may read. With no model named, those are all the ready ones. */
export const filesOfModel = (word: string | undefined): string[] =>
  word === undefined || isAuto(word) ? installedModels().map(fileOf) : [fileOfModel(word)];
