import * as z from "zod";
import { architectureSchema } from "./architecture.ts";

/** The scope of the transformer's parameters. */
export const TRANSFORMER_SCOPE = "transformer";

/** The scope of what is trained to adapt a frozen transformer. */
export const ADAPTER_SCOPE = "adapters";

export const inAdapters = ({ name }: { name: string }): boolean => name.startsWith(`${ADAPTER_SCOPE}.`);

export const inTransformer = ({ name }: { name: string }): boolean => name.startsWith(`${TRANSFORMER_SCOPE}.`);

const sourceSchema = z.union([
  z.object({ name: z.string(), revision: z.string().regex(/^[0-9a-f]{40}$/) }),
  z.object({ folder: z.string(), sha256: z.string() }),
]);
/** A checkpoint, exactly: a commit on the Hugging Face hub, or a folder with the hash of its files. */
export type TransformerSource = { name: string; revision: string } | { folder: string; sha256: string };

/** A word's vector is that of its first subword, or the mean of all of them. */
export const pooling = z.enum(["first", "mean"]);
export type Pooling = z.infer<typeof pooling>;

export const transformerSchema = z.object({
  source: sourceSchema,
  architecture: architectureSchema,
  layersAveraged: z.int().min(1),
  /** The model file holds a fine-tuned transformer. Any other is read from its source. */
  fineTuned: z.boolean(),
  /** The default is `first`. */
  pooling: pooling.optional(),
  /** The rank of the transformer's adapters, if it has any. It is 0 once they have been added into the weights. */
  adapterRank: z.int().min(0).max(1024).optional(),
});
export type TransformerDefinition = z.infer<typeof transformerSchema>;

export const nameOf = (source: TransformerSource): string => ("name" in source ? source.name : source.folder);

/** Whether training leaves the transformer's vectors as they are, so that each sentence need be read only once. */
export const isFrozen = ({ fineTuned, adapterRank }: TransformerDefinition): boolean =>
  !fineTuned && adapterRank === undefined;

/** Whether the two give the same vectors for ever, so that a parser and its pruner need run only one. */
export function areSameFrozen(a: TransformerDefinition, b: TransformerDefinition): boolean {
  const identity = ({ source }: TransformerDefinition): string => ("name" in source ? source.revision : source.sha256);
  const sameLayers = a.architecture.layers === b.architecture.layers && a.layersAveraged === b.layersAveraged;
  return isFrozen(a) && isFrozen(b) && sameLayers && a.pooling === b.pooling && identity(a) === identity(b);
}
