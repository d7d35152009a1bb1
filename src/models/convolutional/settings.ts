import * as z from "zod";
import { flag, group, size } from "../../document/setting-types.ts";

const windowSize = (value: number): z.ZodDefault<z.ZodInt> =>
  z
    .int()
    .min(1)
    .max(31)
    .refine((words) => words % 2 === 1, "a window is centred on its word, so its size must be odd")
    .default(value);

/** The defaults are those of Fonseca & Aluísio (2015), Table 1. docs/settings.md explains each key. */
export const convolutionalSettings = z.strictObject({
  family: z.literal("convolutional"),
  order: z.literal(1, "the convolutional parser has only the first").default(1),
  words: group({ size: size(100), minCount: size(2), capitals: flag(false) }),
  vectors: group({ length: z.number().positive().nullable().default(1) }),
  tags: group({ size: size(10) }),
  distances: group({ size: size(5), threshold: size(10) }),
  window: windowSize(3),
  arcs: group({ filters: size(100), hiddenSize: size(500), wordsPerUpdate: size(16) }),
  labels: group({ filters: size(200), hiddenSize: size(200), wordsPerUpdate: size(16) }),
  tagger: group({
    wordSize: size(50),
    window: windowSize(5),
    hiddenSize: size(100),
    wordsPerUpdate: size(64),
    capitals: flag(true),
    affixLength: z.int().min(0).max(16).default(5),
  }),
  skip: group({
    probability: z.number().positive().max(1).default(0.99),
    gradient: z.number().min(0).default(1e-4),
    taggerLoss: z.number().min(0).default(0.01),
  }),
});
export type ConvolutionalSettings = z.infer<typeof convolutionalSettings>;
