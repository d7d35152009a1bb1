import * as z from "zod";
import { RootwardError, UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { languageCode } from "../document/setting-types.ts";
import { flatten, override, type SettingValues, validate } from "../document/settings.ts";
import { FAMILIES } from "../models/families.ts";
import type { FamilySettings } from "../models/network.ts";
import type { Backend } from "../pipeline/host.ts";
import { backendOption } from "../pipeline/load-parser.ts";
import type { Model } from "../pipeline/model-file.ts";
import { threadCount } from "../pipeline/parse-options.ts";
import type { TrainingHost } from "./host.ts";
import { ADAPTING, ADAPTING_ADAPTERS, PRESETS, type Preset, type PresetName, STUDENT } from "./presets.ts";
import { type TrainingSettings, trainingSettings } from "./settings.ts";

/** The options that decide the settings. Each of these overrides those before it. */
export interface SettingOptions {
  preset?: PresetName;
  /** A model to start from, with its settings, vectors and transformer: a path, or the language of a ready model. */
  init?: string;
  /** A model that labels `text`, from which a small model then learns: a path, or the language of a large ready model. */
  teacher?: string;
  /** Take the large ready model of the language in `init` or `teacher`, or else start from the network that they share. */
  large?: boolean;
  /** A JSON file of settings. */
  config?: string;
  /** Settings by dotted key, such as `{ "encoder.size": 128 }`, or nested. */
  set?: Readonly<Record<string, unknown>>;
  loss?: "marginal" | "hinge";
  order?: 1 | 2;
  /** A BERT, RoBERTa or XLM-R checkpoint: a folder, or NAME or NAME@REVISION on the Hugging Face hub. */
  transformer?: string;
  /** Train the transformer too, and keep it in the model file. */
  fineTune?: boolean;
  maxBatches?: number;
  maxMinutes?: number;
  seed?: number;
}

/** A file of trees, several, or the sentences themselves. */
export type Trees = string | readonly string[] | readonly Sentence[];

interface EntityOptions {
  /** IOB2 files of named entities to learn. Their sentences need not be among the trees. */
  entities?: string | readonly string[];
  /** IOB2 files to score the entities on. */
  devEntities?: string | readonly string[];
}

export interface TreebankOptions extends EntityOptions {
  /** Entries with the same name are parts of one treebank. */
  name: string;
  train: Trees;
  dev?: Trees;
  /**
   * An ISO 639 code. A treebank in another language than the first teaches the network, but lends no lemmas or tokens.
   */
  language?: string;
  /** How many times each sentence counts. The default is 1. */
  weight?: number;
  /** Whether another model made the trees, which then join those of the option `silver`. */
  silver?: boolean;
  /** The encoding of its trees, if that is not the one of the other files. */
  encoding?: string;
}

export interface TrainingOptions extends SettingOptions, EntityOptions {
  /** The treebank that the model follows. Without it, that is the first of `treebanks`. */
  train?: Trees;
  /** What the best weights are chosen on. By default some sentences of the first treebank are held out. */
  dev?: Trees;
  /** Treebanks that the network tells apart, so that it can learn from all and still answer as the first would. */
  treebanks?: readonly TreebankOptions[];
  /** Trees that another model made, to learn from beside the others. The run ends without them. */
  silver?: Trees;
  /** Files of plain text in the treebank's language, which show what words, abbreviations and openings there are. */
  text?: string | readonly string[];
  /** Files whose lines are a form, its UPOS and its lemma, parted by tabs, for forms that the treebank lacks. */
  lexicon?: string | readonly string[];
  /** A file of abbreviations that the text may be too small to show. */
  abbreviations?: string;
  /** The model file to write. The log and the checkpoint go beside it. */
  out: string;
  /** This names the encoding of the treebank, text and lexicon files, if it is not UTF-8. */
  encoding?: string;
  /** A file of pre-trained word vectors. */
  vectors?: string;
  /** A first-order model to prune with, where the settings call for a separate one. By default one is trained first. */
  pruner?: string;
  /** Continue from the checkpoint beside `out`, if there is one. */
  resume?: boolean;
  /** The default is the number of cores, up to 8. */
  threads?: number;
  backend?: Backend;
}

const path = z.string().min(1);
const paths = z.union([path, z.array(path)], "expected a path or paths");
const sentences = z.array(z.looseObject({ words: z.array(z.unknown()) }));
const asSetting = z.unknown().optional();

const trees = z.union([path, z.array(path), sentences], "expected a path, paths or sentences");
const entityFiles = { entities: paths.optional(), devEntities: paths.optional() };
const treebank = z
  .strictObject({
    name: z.string().min(1),
    train: trees,
    dev: trees.optional(),
    language: languageCode.optional(),
    weight: z.number().positive().max(1000).optional(),
    silver: z.boolean().optional(),
    encoding: z.string().optional(),
    ...entityFiles,
  })
  .refine(({ silver, dev }) => !(silver && dev), "a silver treebank is never scored, so it takes no dev")
  .refine((own) => !(own.silver && (own.entities ?? own.devEntities)), "a silver treebank takes no files of entities");

const trainingOptions = z.strictObject({
  train: trees.optional(),
  treebanks: z.array(treebank).optional(),
  silver: trees.optional(),
  ...entityFiles,
  text: paths.optional(),
  lexicon: paths.optional(),
  abbreviations: path.optional(),
  init: path.optional(),
  teacher: path.optional(),
  large: z.boolean().optional(),
  dev: trees.optional(),
  out: path,
  encoding: z.string().optional(),
  vectors: path.optional(),
  pruner: path.optional(),
  transformer: path.optional(),
  fineTune: z.boolean().optional(),
  resume: z.boolean().optional(),
  threads: threadCount.optional(),
  backend: backendOption,
  preset: asSetting,
  config: path.optional(),
  set: z.record(z.string(), z.unknown()).optional(),
  loss: asSetting,
  order: asSetting,
  maxBatches: asSetting,
  maxMinutes: asSetting,
  seed: asSetting,
});

export const pathsOf = (source: Trees | undefined): string[] =>
  [source].flat().filter((item) => typeof item === "string");

export const fileName = (path: string): string => path.replace(/^.*[/\\]/, "");

export const hasGold = ({ train, treebanks }: TrainingOptions): boolean =>
  train !== undefined || !!treebanks?.some(({ silver }) => !silver);

function checkTeaching(options: TrainingOptions): void {
  if (pathsOf(options.text).length === 0)
    throw new UsageError("BAD_OPTION", "`teacher` needs plain text to label. Give that with `text`.");
  const clash = (["init", "transformer", "fineTune", "pruner", "preset"] as const).find(
    (option) => options[option] !== undefined && options[option] !== "compact",
  );
  if (!clash) return;
  const remedy = `Leave out \`${clash}\`, or parse the text yourself and give the trees to \`silver\`.`;
  throw new UsageError("BAD_OPTION", `\`teacher\` makes a small, compact model from nothing. ${remedy}`);
}

export function checkTrainingOptions(options: TrainingOptions): void {
  validate(trainingOptions, options, "option");
  if (options.teacher !== undefined) checkTeaching(options);
  else if (!hasGold(options))
    throw new UsageError("BAD_OPTION", "The option `train` is missing. Give it the treebank to learn from.");
  const clash = (["vectors", "transformer"] as const).find((option) => options[option] !== undefined);
  if (options.init !== undefined && clash) {
    throw new UsageError(
      "BAD_OPTION",
      `A model keeps the inputs that it was trained with. Leave out \`${clash}\` or \`init\`.`,
    );
  }
}

export interface Settings {
  model: FamilySettings;
  training: TrainingSettings;
}

/** The transformer that the options name, or else that of their preset. A starting model keeps its own. */
export const transformerOf = ({ transformer, preset, init }: SettingOptions): string | undefined =>
  transformer ?? (preset && init === undefined ? (PRESETS[preset] as Preset | undefined)?.checkpoint : undefined);

/** `start` is the model that `options.init` names. A student has the values that it takes from its teacher. */
export async function resolveSettings(
  host: TrainingHost,
  options: SettingOptions & Pick<TrainingOptions, "train" | "treebanks">,
  start: Model | null = null,
  ofTeacher?: SettingValues,
): Promise<Settings> {
  const { config, set = {}, loss, order, maxBatches, maxMinutes, seed } = options;
  const inherited = start?.definition;
  const transformer = transformerOf(options);
  if (options.fineTune && transformer === undefined) {
    throw new UsageError("BAD_OPTION", "`fineTune` needs a transformer to tune. Name one with `transformer`.");
  }
  const chosen = [config ? await readConfig(host, config) : {}, set, { loss, order, maxBatches, maxMinutes, seed }];
  const given = new Map([{ ...inherited?.settings }, ...chosen].flatMap((layer) => flatten(layer)));
  const language = options.train === undefined ? options.treebanks?.find(({ silver }) => !silver)?.language : undefined;
  const preset = choosePreset(options, given.get("family"));
  const family = FAMILIES[preset.family];
  if (ofTeacher && !family.hasEncoder)
    throw new UsageError("BAD_SETTING", "`teacher` makes a compact model. Leave out the setting family.");
  if (transformer !== undefined && !family.hasEncoder) {
    throw new UsageError("BAD_OPTION", `The ${preset.family} parser reads no transformer. Use another \`preset\`.`);
  }

  const modelDefaults = family.settings.parse({ family: preset.family });
  const defaults = { ...modelDefaults, ...trainingSettings.parse({}) };
  const variants = [
    given.get("order") === 2 && preset.secondOrder,
    (transformer || inherited?.transformer) && preset.transformer,
    (options.fineTune || inherited?.transformer?.fineTuned) && preset.fineTune,
    start && adapting(start, given),
    ofTeacher && { ...STUDENT, ...ofTeacher },
    { language },
  ].map((layer) => layer || {});
  const values = Object.entries(override(defaults, preset.values, ...variants, ...chosen));
  const part = (ofModel: boolean): SettingValues =>
    Object.fromEntries(values.filter(([key]) => key in modelDefaults === ofModel));
  const training = validate(trainingSettings, part(false), "setting");
  if (training.transformer.rank > 0 && !start && (transformer === undefined || options.fineTune)) {
    const remedy = options.fineTune ? "Leave out `fineTune`" : "Name one with `transformer`";
    throw new UsageError("BAD_SETTING", `Adapters need a frozen transformer. ${remedy}, or set transformer.rank=0.`);
  }
  return { model: validate(family.settings, part(true), "setting"), training };
}

/** The starting model's own settings and licence, and a short run unless another limit is given. */
function adapting(
  { definition: { settings, transformer }, provenance, storage }: Model,
  given: Map<string, unknown>,
): SettingValues {
  const hasLimit = ["maxBatches", "maxMinutes"].some((limit) => given.get(limit));
  const {
    licence,
    trainingSettings: { language },
  } = provenance;
  const gentle = {
    ...ADAPTING[settings.family],
    ...(transformer?.adapterRank && ADAPTING_ADAPTERS),
    ...(hasLimit && { maxEpochs: null }),
  };
  return { ...settings, licence, language, ...(given.get("refit") ? { storage } : gentle) };
}

/** Without a named preset, this takes the first of the family in the settings, so that printed settings suffice. */
function choosePreset(options: SettingOptions, family: unknown): Preset {
  const names = Object.keys(PRESETS) as PresetName[];
  const fitting = names.find((name) => PRESETS[name].family === family);
  const { preset } = validate(z.object({ preset: z.enum(names).default(fitting ?? "compact") }), options, "option");
  if (!fitting || PRESETS[preset].family === family) return PRESETS[preset];
  throw new UsageError(
    "BAD_OPTION",
    `The settings are of the ${family} family, but ${preset} is not. Leave out \`preset\`.`,
  );
}

async function readConfig(host: TrainingHost, file: string): Promise<SettingValues> {
  let text = "";
  for await (const chunk of host.readText(file)) text += chunk;
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch (cause) {
    const problem =
      cause instanceof SyntaxError ? `is not valid JSON (${cause.message})` : "does not hold a JSON object";
    throw new RootwardError(
      "CONFIG_NOT_JSON",
      `${file} ${problem}. \`rootward train --print-config\` prints an example.`,
      { cause },
    );
  }
}
