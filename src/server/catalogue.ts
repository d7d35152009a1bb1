// The models on offer. A request can only choose among them by name: it never names a file.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { UsageError } from "../document/errors.ts";
import { quote } from "../document/messages.ts";
import { type LoadOptions, loadParser } from "../entries/index.ts";
import {
  AUTO,
  fileOf,
  installedModels,
  isAuto,
  languageCode,
  READY_LICENCE,
  type ReadyModel,
  readyModelNamed,
} from "../node/languages/ready-models.ts";

export interface OfferedModel {
  name: string;
  /** What `loadParser` takes. */
  path: string;
  language: string | null;
  stages: string[];
  licence: string | null;
  /** Whether it is left until a request first asks for it. */
  isLazy: boolean;
}

const udpipeName = ({ name, treebank }: ReadyModel): string => `${name}-${treebank}`;

/** Every ready model, and `auto`. Only the default is loaded at the start. */
export function readyModels(): OfferedModel[] {
  const stages = ["tokenizer", "tagger", "parser"];
  const names = installedModels().map((model) => ({
    name: udpipeName(model),
    path: fileOf(model),
    language: model.code,
  }));
  return [...names, { name: AUTO, path: AUTO, language: null }].map((own, place) => ({
    ...own,
    stages,
    licence: READY_LICENCE,
    isLazy: place > 0,
  }));
}

function namedPath(given: string): [name: string, path: string] {
  const [, name, path] = (!existsSync(given) && /^([^=/\\]+)=(.+)$/s.exec(given)) || [];
  if (name) return [name, path];
  const ready = readyModelNamed(given);
  return [ready ? udpipeName(ready) : basename(given, ".safetensors"), given];
}

/** Loading each here reports a bad file at once, and downloads any transformer only once. */
export async function modelsNamed(given: readonly string[], options: LoadOptions): Promise<OfferedModel[]> {
  const models: OfferedModel[] = [];
  for (const [name, path] of given.map(namedPath)) {
    if (models.some((model) => model.name === name)) {
      throw new UsageError("BAD_OPTION", `Two models are called ${name}. Name them apart with --model NAME=PATH.`);
    }
    const { settings, readsText, columns, licence } = (await loadParser(path, options)).info.model;
    const language = isAuto(path) ? null : (languageCode(settings.language) ?? languageCode(name.split(/[-_]/)[0]));
    const stages = [...(readsText ? ["tokenizer"] : []), ...(columns.includes("upos") ? ["tagger"] : []), "parser"];
    models.push({ name, path, language, stages, licence, isLazy: false });
  }
  return models;
}

/** By name, by a prefix of it that ends at a hyphen, or by language. The first model is the default. */
export function findModel(models: readonly OfferedModel[], wanted = ""): OfferedModel {
  // UDPipe also takes a treebank's code, such as en_ewt.
  const language = languageCode(wanted) ?? languageCode(/^([a-z]+)(?:_[a-z]+)?$/i.exec(wanted)?.[1]);
  const found =
    models.find(({ name }) => name === wanted || wanted === "") ??
    models.find(({ name }) => name.toLowerCase().startsWith(`${wanted.toLowerCase()}-`)) ??
    // UDPipe's names end in the release of UD and a date, as in english-ewt-ud-2.15-241121.
    models.find(({ name }) => name === wanted.replace(/-ud-\d+\.\d+(?:-\d{6})?$/, "")) ??
    models.find((model) => language !== null && model.language === language);
  if (found) return found;
  const names = models.map(({ name }) => name).join(", ");
  throw new UsageError("NO_SUCH_MODEL", `There is no model ${quote(wanted)}. This server has ${names}.`);
}

export const acknowledgementsOf = ({ name, licence }: OfferedModel): string[] => [
  "Parsed with Rootward",
  ...(licence ? [`Model ${name}: ${licence}`] : []),
];
