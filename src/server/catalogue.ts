// The models on offer. A request can only choose among them by name: it never names a file.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { UsageError } from "../document/errors.ts";
import { quote } from "../document/messages.ts";
import type { LoadOptions } from "../entries/index.ts";
import {
  AUTO,
  installedModels,
  isAuto,
  languageCode,
  languageNamed,
  READY_LICENCE,
  type ReadyModel,
  readyModelNamed,
} from "../node/languages/ready-models.ts";
import { createModelLoader, type Languages } from "../node/parsing.ts";

export interface OfferedModel {
  name: string;
  /** This is a ready model, or what `loadParser` takes. */
  source: ReadyModel | string;
  language: string | null;
  /** The treebank as UDPipe spells it, if this is a ready model or its name has the form LANGUAGE-TREEBANK. */
  treebank: string | null;
  stages: string[];
  licence: string | null;
}

export interface Catalogue {
  /** The first model is the default. */
  models: readonly OfferedModel[];
  /** Whether a request that names no model gets the ready model for each paragraph, and not just the default. */
  isChoosing: boolean;
  /** Gives a model, or with null what a request that names none gets. A ready model is loaded when first asked for. */
  load(model: OfferedModel | null): Promise<Languages>;
}

const udpipeName = ({ name, treebank }: ReadyModel): string => `${name}-${treebank}`;

/** Lists every ready model of a size, and `auto`. */
function readyModels(large: boolean): OfferedModel[] {
  const stages = ["tokenizer", "tagger", "parser"];
  const names = installedModels(large).map((model) => ({
    name: udpipeName(model),
    source: model,
    language: model.code,
    treebank: model.treebank,
  }));
  return [...names, { name: AUTO, source: AUTO, language: null, treebank: null }].map((own) => ({
    ...own,
    stages,
    licence: READY_LICENCE,
  }));
}

function namedPath(given: string): [name: string, path: string] {
  const [, name, path] = (!existsSync(given) && /^([^=/\\]+)=(.+)$/s.exec(given)) || [];
  if (name) return [name, path];
  if (isAuto(given)) return [AUTO, given];
  const ready = readyModelNamed(given);
  return [ready ? udpipeName(ready) : basename(given, ".safetensors"), given];
}

/** Loading each model here reports a bad file at once, and downloads any transformer only once. */
async function modelsNamed(
  given: readonly string[],
  large: boolean,
  load: (source: OfferedModel["source"]) => Promise<Languages>,
): Promise<OfferedModel[]> {
  const models: OfferedModel[] = [];
  for (const [name, path] of given.map(namedPath)) {
    if (models.some((model) => model.name === name)) {
      throw new UsageError("BAD_OPTION", `Two models are called ${name}. Name them apart in \`model\`, as NAME=PATH.`);
    }
    const source = readyModelNamed(path, large) ?? path;
    const { settings, readsText, columns, licence } = (await load(source)).main.info.model;
    const language = isAuto(path) ? null : (languageCode(settings.language) ?? languageCode(name.split(/[-_]/)[0]));
    const stages = [...(readsText ? ["tokenizer"] : []), ...(columns.includes("upos") ? ["tagger"] : []), "parser"];
    const treebank = readyModelNamed(path)?.treebank ?? name.toLowerCase().split(/[-_]/)[1] ?? null;
    models.push({ name, source, language, treebank, stages, licence });
  }
  return models;
}

export async function openCatalogue(given: readonly string[] | undefined, options: LoadOptions): Promise<Catalogue> {
  const { large = false } = options;
  const [loadReady, loadFile] = [large, false].map((size) => createModelLoader({ ...options, large: size }));
  const loaded = new Map<OfferedModel["source"] | undefined, Languages>();
  /** A client can only choose among the models on offer. */
  const remedyFor = (code: string): string =>
    byLanguage(models, code)
      ? `Use \`model\` ${code}.`
      : "This server has no model for it. Its operator can add one, with --model or --large.";
  async function load(source: OfferedModel["source"] | undefined): Promise<Languages> {
    const isFile = typeof source === "string" && !isAuto(source);
    const languages = loaded.get(source) ?? { ...(await (isFile ? loadFile : loadReady)(source)), remedyFor };
    loaded.set(source, languages);
    return languages;
  }
  const models: OfferedModel[] = given ? await modelsNamed(given, large, load) : readyModels(large);
  // An installation without English has no language to prefer.
  const unnamed = given ? models[0].source : models[0].language === "en" ? undefined : AUTO;
  return { models, isChoosing: !given, load: (model) => load(model ? model.source : unnamed) };
}

/** A request that names no model is told the one that parsed its text, or `auto` if that took several. */
export function modelThatAnswered({ models, isChoosing }: Catalogue, languages: ReadonlySet<unknown>): OfferedModel {
  const used = isChoosing ? models.filter(({ language }) => languages.has(language)) : [];
  return used.length > 1 ? findModel(models, AUTO) : (used[0] ?? models[0]);
}

/** Finds a model by its language, or by its language and treebank as in `fr_gsd`. No other treebank will do. */
function byLanguage(models: readonly OfferedModel[], wanted: string): OfferedModel | undefined {
  const [, code, treebank] = /^([a-z]{2,3})[-_]([a-z\d]+)$/.exec(wanted.toLowerCase()) ?? [];
  const exact = models.find((model) => code && model.language === languageCode(code) && model.treebank === treebank);
  // UDPipe joins a treebank with an underscore, in lower case, so zh_hk is a treebank while zh-hk and zh_HK are locales.
  if (exact || /_[a-z]+$/.test(wanted)) return exact;
  const codes = [languageCode(wanted), languageNamed(wanted)?.code];
  return codes.flatMap((own) => models.filter(({ language }) => own && language === own))[0];
}

/** Finds a model by its name in any case, a prefix of it that ends at a hyphen, or its language. The default is first. */
export function findModel(models: readonly OfferedModel[], wanted = ""): OfferedModel {
  const folded = wanted.toLowerCase();
  // UDPipe's names end in the release of UD and a date, as in english-ewt-ud-2.15-241121.
  const undated = folded.replace(/-ud(?:-\d+\.\d+(?:-\d{6})?)?$/, "");
  const found =
    models.find(({ name }) => name === wanted || wanted === "") ??
    models.find(({ name }) => [folded, undated].includes(name.toLowerCase())) ??
    models.find(({ name }) => name.toLowerCase().startsWith(`${folded}-`)) ??
    byLanguage(models, undated === folded ? wanted : undated);
  if (found) return found;
  const names = models.map(({ name }) => name).join(", ");
  throw new UsageError("NO_SUCH_MODEL", `There is no model ${quote(wanted)}. This server has ${names}.`);
}

export const acknowledgementsOf = ({ name, licence }: OfferedModel): string[] => [
  "Parsed with Rootward",
  ...(licence ? [`Model ${name}: ${licence}`] : []),
];
