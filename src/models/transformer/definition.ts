import * as z from "zod";
import { architectureSchema } from "./architecture.ts";

/** The scope of the transformer's parameters. */
export const TRANSFORMER_SCOPE = "transformer";

export const inTransformer = ({ name }: { name: string }): boolean => name.startsWith(`${TRANSFORMER_SCOPE}.`);

const sourceSchema = z.union([
  z.object({ name: z.string(), revision: z.string().regex(/^[0-9a-f]{40}$/) }),
  z.object({ folder: z.string(), sha256: z.string() }),
]);
/** A checkpoint, exactly: a commit on the Hugging Face hub, or a folder with the hash of its files. */
export type TransformerSource = { name: string; revision: string } | { folder: string; sha256: string };

export const transformerSchema = z.object({
  source: sourceSchema,
  architecture: architectureSchema,
  layersAveraged: z.int().min(1),
  /** The model file holds a fine-tuned transformer. Any other is read from its source. */
  fineTuned: z.boolean(),
});
export type TransformerDefinition = z.infer<typeof transformerSchema>;

export const nameOf = (source: TransformerSource): string => ("name" in source ? source.name : source.folder);

/** Whether the two give the same vectors for ever, so that a parser and its pruner need run only one. */
export function areSameFrozen(a: TransformerDefinition, b: TransformerDefinition): boolean {
  const identity = ({ source }: TransformerDefinition): string => ("name" in source ? source.revision : source.sha256);
  const sameLayers = a.architecture.layers === b.architecture.layers && a.layersAveraged === b.layersAveraged;
  return !a.fineTuned && !b.fineTuned && sameLayers && identity(a) === identity(b);
}
