import { z } from "zod";
import { RootwardError, UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { FAMILIES } from "../models/families.ts";
import type { FamilySettings } from "../models/network.ts";
import type { Backend } from "../pipeline/host.ts";
import { threadCount } from "../pipeline/parse-options.ts";
import { backendOption } from "../pipeline/parser.ts";
import { flatten, override, type SettingValues, validate } from "../pipeline/settings.ts";
import type { TrainingHost } from "./host.ts";
import { PRESETS, type Preset, type PresetName } from "./presets.ts";
import { type TrainingSettings, trainingSettings } from "./settings.ts";

/** The options that decide the settings. Each of these overrides those before it. */
export interface SettingOptions {
  preset?: PresetName;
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
  /** What the best weights are chosen on. Without it, some of `train` is held out. */
  dev?: string | readonly Sentence[];
  /** The model file to write. The log and the checkpoint go beside it. */
  out: string;
  /** Of the treebank files, if not UTF-8. */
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
const sentences = z.array(z.looseObject({ words: z.array(z.unknown()) }));
const asSetting = z.unknown().optional();

const trainingOptions = z.strictObject({
  train: z.union([path, z.array(path), sentences], "expected a path, paths or sentences"),
  dev: z.union([path, sentences], "expected a path or sentences").optional(),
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
}

export interface Settings {
  model: FamilySettings;
  training: TrainingSettings;
}

export async function resolveSettings(host: TrainingHost, options: SettingOptions): Promise<Settings> {
  const { config, set = {}, loss, order, maxBatches, maxMinutes, seed } = options;
  if (options.fineTune && options.transformer === undefined) {
    throw new UsageError("BAD_OPTION", "--fine-tune needs a transformer to tune. Name one with --transformer.");
  }
  const chosen = [config ? await readConfig(host, config) : {}, set, { loss, order, maxBatches, maxMinutes, seed }];
  const given = new Map(chosen.flatMap((layer) => flatten(layer)));
  const preset = choosePreset(options, given.get("family"));
  const family = FAMILIES[preset.family];
  if (options.transformer !== undefined && !family.readsTransformer) {
    throw new UsageError("BAD_OPTION", `The ${preset.family} parser reads no transformer. Use another --preset.`);
  }

  const modelDefaults = family.settings.parse({ family: preset.family });
  const defaults = { ...modelDefaults, ...trainingSettings.parse({}) };
  const variants = [
    given.get("order") === 2 && preset.secondOrder,
    options.transformer && preset.transformer,
    options.fineTune && preset.fineTune,
  ].map((layer) => layer || {});
  const values = Object.entries(override(defaults, preset.values, ...variants, ...chosen));
  const part = (ofModel: boolean): SettingValues =>
    Object.fromEntries(values.filter(([key]) => key in modelDefaults === ofModel));
  return {
    model: validate(family.settings, part(true), "setting"),
    training: validate(trainingSettings, part(false), "setting"),
  };
}

/** Where none is named, the first preset of the family that the settings name, so that printed settings suffice. */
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
