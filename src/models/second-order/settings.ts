import * as z from "zod";
import { flag, group, size } from "../../document/setting-types.ts";

const share = (value: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).max(1).default(value);

export const secondOrderSettings = z.strictObject({
  defaultOrder: z.literal([1, 2]).default(2),
  siblings: flag(true),
  grandparents: flag(true),
  parts: group({ size: size(128) }),
  pruner: group({
    maxHeads: size(8),
    threshold: share(1e-3),
    trainingThreshold: share(3e-3),
  }),
  ad3: group({
    maxIterations: z.int().min(1).max(100_000).default(500),
    trainingIterations: z.int().min(1).max(100_000).default(10),
    stepSize: z.number().positive().default(0.5),
    maxBranches: z.int().min(0).max(100_000).default(100),
    maxSteps: z.int().min(0).default(20_000_000),
  }),
});
export type SecondOrderSettings = z.infer<typeof secondOrderSettings>;

export const PART_TYPES = ["siblings", "grandparents"] as const;

/** The keys that may change after training. Parts can be turned off, but not on. */
export const searchSettings = (trained: SecondOrderSettings): string[] => [
  ...PART_TYPES.filter((type) => trained[type]),
  "pruner.maxHeads",
  "pruner.threshold",
  "ad3.maxIterations",
  "ad3.stepSize",
  "ad3.maxBranches",
  "ad3.maxSteps",
];
