// The config.json of a checkpoint in the layout of Hugging Face `transformers`.
import * as z from "zod";
import { RootwardError } from "../../document/errors.ts";
import { quote } from "../../document/messages.ts";
import { type Architecture, architectureSchema, damagedTransformer } from "./architecture.ts";

/** The defaults are those of the Python library `transformers`. */
const configSchema = z.object({
  vocab_size: z.int(),
  max_position_embeddings: z.int(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_attention_heads: z.int(),
  num_hidden_layers: z.int(),
  layer_norm_eps: z.number().default(1e-12),
  hidden_dropout_prob: z.number().default(0.1),
  attention_probs_dropout_prob: z.number().default(0.1),
  pad_token_id: z.int().min(0).nullish(),
});

/** The values of config.json that our network computes. The first is what a missing key means. */
const SUPPORTED: Record<string, readonly unknown[]> = {
  model_type: ["bert", "roberta", "xlm-roberta", "camembert"],
  hidden_act: ["gelu"],
  position_embedding_type: ["absolute"],
  is_decoder: [false],
};

function checkSupported(config: Record<string, unknown>, name: string): void {
  for (const [key, values] of Object.entries(SUPPORTED)) {
    const value = config[key] ?? values[0];
    if (values.includes(value)) continue;
    const problem = `The transformer ${name} has ${key} ${quote(String(value))}, which is not supported.`;
    const remedy = "Choose a BERT, RoBERTa or XLM-R encoder, such as google-bert/bert-base-multilingual-cased.";
    throw new RootwardError("TRANSFORMER_UNSUPPORTED", `${problem} ${remedy}`);
  }
}

/** Reads the text of a checkpoint's config.json. */
export function readArchitecture(text: string, name: string): Architecture {
  try {
    const values = z.record(z.string(), z.unknown()).parse(JSON.parse(text));
    checkSupported(values, name);
    const config = configSchema.parse(values);
    // RoBERTa and its heirs number their positions from just after the padding's id.
    const unusedPositions = (values.model_type ?? "bert") === "bert" ? 0 : (config.pad_token_id ?? 1) + 1;
    return architectureSchema.parse({
      subwords: config.vocab_size,
      positions: config.max_position_embeddings - unusedPositions,
      size: config.hidden_size,
      innerSize: config.intermediate_size,
      heads: config.num_attention_heads,
      layers: config.num_hidden_layers,
      epsilon: config.layer_norm_eps,
      dropout: config.hidden_dropout_prob,
      attentionDropout: config.attention_probs_dropout_prob,
    });
  } catch (cause) {
    if (cause instanceof RootwardError) throw cause;
    const issue = cause instanceof z.ZodError ? cause.issues[0] : null;
    const detail = issue ? [...issue.path, issue.message].join(": ") : "it is not JSON";
    throw damagedTransformer(name, `its config.json cannot be used (${detail})`, cause);
  }
}
