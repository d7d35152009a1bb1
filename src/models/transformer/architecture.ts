import * as z from "zod";
import { RootwardError } from "../../document/errors.ts";

const width = z.int().min(1).max(65_536);
const share = z.number().min(0).lt(1);

/** BERT, RoBERTa and XLM-R are one network in different sizes. */
export const architectureSchema = z
  .object({
    subwords: z.int().min(1).max(10_000_000),
    /** The most subwords that the transformer reads at once. */
    positions: width.min(4),
    size: width,
    innerSize: width,
    heads: width,
    layers: z.int().min(1).max(256),
    epsilon: z.number().positive(),
    dropout: share,
    attentionDropout: share,
  })
  .refine(({ size, heads }) => size % heads === 0, "the size must be a multiple of the number of heads");
export type Architecture = z.infer<typeof architectureSchema>;

export function damagedTransformer(name: string, problem: string, cause?: unknown): RootwardError {
  const message = `The transformer ${name} is damaged: ${problem}. Copy or download it again.`;
  return new RootwardError("TRANSFORMER_DAMAGED", message, { cause });
}
