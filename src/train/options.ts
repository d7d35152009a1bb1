import * as z from "zod";
import { RootwardError, UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { flatten, override, type SettingValues, validate } from "../document/settings.ts";
import { FAMILIES } from "../models/families.ts";
import type { FamilySettings } from "../models/network.ts";
import type { Backend } from "../pipeline/host.ts";
import { backendOption } from "../pipeline/load-parser.ts";
import type { Model } from "../pipeline/model-file.ts";
import { threadCount } from "../pipeline/parse-options.ts";
import type { TrainingHost } from "./host.ts";
import { ADAPTING, PRESETS, type Preset, type PresetName } from "./presets.ts";
import { type TrainingSettings, trainingSettings } from "./settings.ts";

/** The options that decide the settings. Each of these overrides those before it. */
export interface SettingOptions {
  preset?: PresetName;
  /** A model to start from, with its settings, vectors and transformer: a path, or `english` for the bundled one. */
  init?: string;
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

export interface TrainingOptions extends SettingOptions {
  /** A treebank file, several, or the sentences themselves. */
  train: string | readonly string[] | readonly Sentence[];
  /** What the best weights are chosen on, then any dev file of each further treebank. By default some is held out. */
  dev?: string | readonly string[] | readonly Sentence[];
  /** Trees that another model made, to learn from beside `train`. The run ends on `train` alone. */
  silver?: string | readonly string[] | readonly Sentence[];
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

const treebank = z.union([path, z.array(path), sentences], "expected a path, paths or sentences");

const trainingOptions = z.strictObject({
  train: treebank,
  silver: treebank.optional(),
  text: paths.optional(),
  lexicon: paths.optional(),
  abbreviations: path.optional(),
  init: path.optional(),
  dev: treebank.optional(),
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

export function checkTrainingOptions(options: TrainingOptions): void {
  validate(trainingOptions, options, "option");
  const clash = (["vectors", "transformer"] as const).find((option) => options[option] !== undefined);
  if (options.init !== undefined && clash) {
    throw new UsageError(
      "BAD_OPTION",
      `A model keeps the inputs that it was trained with. Leave out --${clash} or --init.`,
    );
  }
}

export interface Settings {
  model: FamilySettings;
  training: TrainingSettings;
}

/** `earlier` is the model that `options.init` names. */
export async function resolveSettings(
  host: TrainingHost,
  options: SettingOptions,
  earlier: Model | null,
): Promise<Settings> {
  const { config, set = {}, loss, order, maxBatches, maxMinutes, seed } = options;
  const inherited = earlier?.definition;
  if (options.fineTune && options.transformer === undefined) {
    throw new UsageError("BAD_OPTION", "--fine-tune needs a transformer to tune. Name one with --transformer.");
  }
  const chosen = [config ? await readConfig(host, config) : {}, set, { loss, order, maxBatches, maxMinutes, seed }];
  const given = new Map([{ ...inherited?.settings }, ...chosen].flatMap((layer) => flatten(layer)));
  const preset = choosePreset(options, given.get("family"));
  const family = FAMILIES[preset.family];
  if (options.transformer !== undefined && !family.readsTransformer) {
    throw new UsageError("BAD_OPTION", `The ${preset.family} parser reads no transformer. Use another --preset.`);
  }

  const modelDefaults = family.settings.parse({ family: preset.family });
  const defaults = { ...modelDefaults, ...trainingSettings.parse({}) };
  const variants = [
    given.get("order") === 2 && preset.secondOrder,
    (options.transformer || inherited?.transformer) && preset.transformer,
    (options.fineTune || inherited?.transformer?.fineTuned) && preset.fineTune,
    earlier && adapting(earlier, given),
  ].map((layer) => layer || {});
  const values = Object.entries(override(defaults, preset.values, ...variants, ...chosen));
  const part = (ofModel: boolean): SettingValues =>
    Object.fromEntries(values.filter(([key]) => key in modelDefaults === ofModel));
  return {
    model: validate(family.settings, part(true), "setting"),
    training: validate(trainingSettings, part(false), "setting"),
  };
}

/** The earlier model's own settings and licence, and a short run unless another limit is given. */
function adapting(
  { definition: { settings }, provenance, storage }: Model,
  given: Map<string, unknown>,
): SettingValues {
  const hasLimit = ["maxBatches", "maxMinutes"].some((limit) => given.get(limit));
  const {
    licence,
    trainingSettings: { language },
  } = provenance;
  const gentle = { ...ADAPTING[settings.family], ...(hasLimit && { maxEpochs: null }) };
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
    `The settings are of the ${family} family, but ${preset} is not. Leave out --preset.`,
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
