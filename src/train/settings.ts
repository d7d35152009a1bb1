import * as z from "zod";
import { flag, group, languageCode, probability } from "../document/setting-types.ts";
import { pooling } from "../models/transformer/definition.ts";
import { MAX_SENTENCE_WORDS } from "../pipeline/examples.ts";
import { breakSettings } from "../text/segmenter/breaks.ts";

const count = (value: number): z.ZodDefault<z.ZodInt> => z.int().min(1).default(value);
const amount = (value: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).default(value);

/** How any family is trained. The defaults are those of the `compact` preset; docs/settings.md explains each key. */
export const trainingSettings = z.strictObject({
  seed: z.int().min(0).default(1),
  maxBatches: z.int().min(1).nullable().default(null),
  maxEpochs: z.int().min(1).nullable().default(null),
  maxMinutes: z.number().positive().nullable().default(null),
  length: z.number().positive().default(1),
  batch: group({
    words: count(800),
    unit: z.enum(["words", "subwords"]).default("words"),
    mixing: z.number().min(0).nullable().default(0.5),
    meanOver: z.enum(["words", "sentences"]).default("words"),
  }),
  optimizer: group({
    name: z.enum(["adam", "sgd"]).default("adam"),
    rate: z.number().positive().default(3.5e-3),
    beta1: probability(0.9),
    beta2: probability(0.95),
    epsilon: z.number().positive().default(1e-8),
    weightDecay: amount(0.1),
    clip: amount(1),
  }),
  transformer: group({
    depth: z.int().min(1).nullable().default(null),
    layers: count(4),
    rate: z.number().positive().default(3e-5),
    rank: z.int().min(0).max(1024).default(0),
    pooling: pooling.default("first"),
  }),
  silver: group({
    goldShare: z.number().positive().lt(1).default(0.12),
    closingShare: z.number().min(0).max(1).default(0.03),
    maxWords: z.int().min(MAX_SENTENCE_WORDS).nullable().default(1_000_000),
    lemmas: flag(true),
    xpos: flag(true),
    taughtWords: count(1_000_000),
  }),
  treebanks: group({
    pooled: flag(false),
    temperature: z.number().min(1).default(2),
    shareTokens: flag(false),
    chooseOnAll: flag(false),
  }),
  recase: probability(0),
  unpunctuate: probability(0),
  blend: probability(0),
  strictRules: flag(false),
  refit: z.boolean().default(false),
  segmenter: group({
    enabled: flag(true),
    ...breakSettings.shape,
    maxCues: count(20_000),
    batches: z.int().min(1).nullable().default(null),
  }),
  schedule: z.enum(["linear", "constant", "harmonic"]).default("linear"),
  warmupBatches: z.int().min(0).default(100),
  decayShare: z.number().positive().max(1).default(0.6),
  averaging: probability(0.99),
  evaluateEvery: z.int().min(1).nullable().default(250),
  rollback: z.boolean().default(false),
  patience: count(25),
  holdOut: z.number().positive().max(0.5).default(0.05),
  checkpointMinutes: amount(2),
  vectorLimit: count(1_000_000),
  products: z.enum(["auto", "fp32", "bf16", "int16", "int8"]).default("int8"),
  storage: z.enum(["fp32", "int8"]).default("fp32"),
  language: languageCode.nullable().default(null),
  licence: z.string().nullable().default(null),
});
export type TrainingSettings = z.infer<typeof trainingSettings>;
