import * as z from "zod";
import { UsageError } from "../document/errors.ts";
import { ERROR_POLICIES, type ErrorPolicy } from "../document/passed-over.ts";
import { flatten, override, validate } from "../document/settings.ts";
import { isLayout, TEXT_FORMATS, type TextFormat } from "../document/text-document.ts";
import type { ReadingOptions } from "../formats/markup/prose.ts";
import { anyOf } from "../formats/markup/selectors.ts";
import { FAMILIES } from "../models/families.ts";
import type { FamilySettings, PredictOptions } from "../models/network.ts";
import { compileFixed, type FixedPatterns } from "../text/fixed-tokens.ts";
import type { Skip } from "../text/prose.ts";
import { type Column, KEEPABLE_COLUMNS } from "./examples.ts";
import { type LemmaEntry, lemmaEntry } from "./own-lemmas.ts";
import type { LoadedModel } from "./shared-model.ts";

export interface ParseOptions extends ReadingOptions {
  /** How raw text is laid out or marked up. The default is `text`, in which a blank line ends a paragraph. */
  from?: TextFormat;
  /** Parts of the text that are not prose, as `[start, end]`. A third item may be "space", "break" or "name". */
  skip?: readonly Skip[];
  /** Give each token of raw text a `TokenRange` in MISC, which counts code points. */
  ranges?: boolean;
  /** Words of raw text that keep their full stop and end no sentence, such as `["approx.", "z. B."]`. */
  abbreviations?: readonly string[];
  /** Each match of one of these in raw text is one token. A string is the source of a regular expression. */
  protect?: readonly (string | RegExp)[];
  /** With `keep`, a sentence that cannot be parsed gets an `error` and a flat tree. The default is to throw. */
  onError?: ErrorPolicy;
  /** Which of a second-order model's decoders to use. The default is `info.model.defaultOrder`. */
  order?: 1 | 2;
  /** Allow no crossing arcs. First order only. */
  projective?: boolean;
  /** Give each word, and each sentence, a `confidence`. */
  confidence?: boolean;
  /** Each sentence gets this many of its likeliest trees, up to 1,000, by first-order scores. */
  alternatives?: number;
  /** Write each tree's enhanced graph to its words' `deps`. */
  enhanced?: boolean;
  /** Find named entities. Each sentence gets `entities`, and their words get `NER` in MISC. */
  entities?: boolean;
  /** Lemmas that replace the model's, each as `[form, upos, lemma]`. The UPOS `_` fits any word with that form. */
  lexicon?: readonly LemmaEntry[];
  /** Columns whose given cells stay as they are. Given heads and labels constrain the rest of the tree. */
  keep?: readonly Column[];
  /** Changes to the settings of the search, such as `{ "pruner.maxHeads": 5 }`. */
  set?: Readonly<Record<string, unknown>>;
}

export interface StreamOptions extends ParseOptions {
  /** The default is the number of cores, up to 8. */
  threads?: number;
  signal?: AbortSignal;
}

export const threadCount: z.ZodInt = z.int().min(1).max(256);

function isSkip(value: unknown): boolean {
  const [start, end, as = "name"] = Array.isArray(value) ? value : [];
  return [start, end].every(Number.isInteger) && start >= 0 && end >= start && ["space", "break", "name"].includes(as);
}

const streamOptions = z.strictObject({
  from: z.enum(TEXT_FORMATS).default("text"),
  skip: z
    .array(z.custom<Skip>(isSkip, 'expected [start, end] or [start, end, "space" | "break" | "name"]'))
    .default([]),
  elements: z.array(z.string()).optional(),
  skipElements: z.array(z.string()).optional(),
  dehyphenate: z.boolean().optional(),
  skipEmphasis: z.boolean().optional(),
  ranges: z.boolean().default(false),
  abbreviations: z.array(z.string().regex(/[\p{L}\p{N}]/u, "expected a word")).default([]),
  protect: z.array(z.union([z.string(), z.instanceof(RegExp)], "expected a string or a RegExp")).default([]),
  onError: z.enum(ERROR_POLICIES).default("stop"),
  order: z.literal([1, 2]).optional(),
  projective: z.boolean().default(false),
  confidence: z.boolean().default(false),
  alternatives: z.int().min(1).max(1000).optional(),
  enhanced: z.boolean().default(false),
  entities: z.boolean().default(false),
  lexicon: z.array(lemmaEntry).default([]),
  keep: z.array(z.enum(KEEPABLE_COLUMNS)).default([]),
  set: z.record(z.string(), z.unknown()).default({}),
  threads: threadCount.optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

export type ResolvedOptions = z.infer<typeof streamOptions> & { reading: ReadingOptions; patterns: FixedPatterns };

const badOption = (message: string): UsageError => new UsageError("BAD_OPTION", message);

/** Checks the options against each other, and fills in their defaults. */
export function resolveOptions(given: StreamOptions): ResolvedOptions {
  const options = validate(streamOptions, given, "option");
  const { elements, skipElements, dehyphenate, skipEmphasis, projective, order, alternatives } = options;
  if (projective && order === 2)
    throw badOption("Projective parsing is of the first order. Leave out `projective` or `order`.");
  if (projective && alternatives)
    throw badOption("Alternative trees may have crossing arcs. Leave out `projective` or `alternatives`.");
  if (options.enhanced && options.keep.includes("deps"))
    throw badOption("An enhanced graph would replace the kept deps. Leave out one of the two.");
  if (options.lexicon.length > 0 && options.keep.includes("lemma"))
    throw badOption("The lemmas of `lexicon` would replace the kept ones. Leave out one of the two.");
  // A reader would refuse a bad selector too, but only once some document reaches it.
  anyOf(elements ?? [], "elements");
  anyOf(skipElements ?? [], "skipElements");
  const reading = { elements, skipElements, dehyphenate, skipEmphasis };
  return { ...options, reading, patterns: compileFixed(options.abbreviations, options.protect) };
}

function refuse(options: ResolvedOptions, names: readonly (keyof ResolvedOptions)[], input: string): void {
  const name = names.find((own) => (Array.isArray(options[own]) ? options[own].length > 0 : options[own]));
  if (name) throw badOption(`The option \`${name}\` does not apply to ${input}. Leave it out.`);
}

/** Refuses the options that would do nothing to one raw text in the format `from`. */
export function checkTextOptions(options: ResolvedOptions): void {
  const { from } = options;
  refuse(options, ["keep"], "raw text");
  if (from !== "html" && from !== "xml") refuse(options, ["elements", "skipElements"], `${from}, but to html and xml`);
  if (!isLayout(from)) refuse(options, ["dehyphenate", "skipEmphasis"], `${from}, but to plain text`);
}

/** Refuses the options that would do nothing to sentences whose words are given. */
export function checkSentenceOptions(options: ResolvedOptions): void {
  const input = "sentences whose words are given";
  if (options.from !== "text") refuse(options, ["from"], input);
  refuse(options, ["skip", "elements", "skipElements", "dehyphenate", "skipEmphasis"], input);
  refuse(options, ["ranges", "abbreviations", "protect"], input);
}

export const checkOptionsFor = (input: "text" | "sentences", options: ParseOptions): void =>
  (input === "text" ? checkTextOptions : checkSentenceOptions)(resolveOptions(options));

/** Checks the options against a model, whose own order is the default. */
export function predictOptionsFor(options: ResolvedOptions, { settings, info }: LoadedModel): PredictOptions {
  const { projective, confidence, alternatives, entities, set } = options;
  const { order = projective || settings.defaultOrder === 1 ? 1 : settings.order } = options;
  if (order > settings.order)
    throw badOption("This model is of the first order. Train one with `order` 2, from the preset compact or biaffine.");
  if (entities && !info.model.columns.includes("entities"))
    throw badOption("This model finds no named entities. Use a ready model, or train one on tagged entities.");
  return { order, projective, confidence, alternatives, entities, settings: changedSettings(settings, set) };
}

function changedSettings(settings: FamilySettings, set: Record<string, unknown>): FamilySettings {
  const keys = flatten(set).map(([key]) => key);
  if (keys.length === 0) return settings;
  const family = FAMILIES[settings.family];
  const changed = override(settings, set);
  const free = family.parseTimeSettings(settings);
  const fixed = keys.find((key) => !free.includes(key));
  if (fixed === undefined) return validate(family.settings, changed, "setting");
  const others =
    free.length > 0 ? `Those that can change are: ${free.join(", ")}.` : "This model has none that can change.";
  throw new UsageError("BAD_SETTING", `The setting ${fixed} was fixed in training. ${others}`);
}
