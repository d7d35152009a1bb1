// Raw text to tokens, words and sentence breaks. It shares nothing with the parser, so every family can have one.
import { z } from "zod";
import { withPlainSpaces } from "../../document/white-space.ts";
import { elementsOf } from "../../nn/matrix.ts";
import { declareParameters, type ParameterSpec, type Parameters, within } from "../../nn/parameters.ts";
import type { Tape } from "../../nn/tape.ts";
import { plainSpelling } from "../spelling.ts";
import type { Vocabularies } from "../vocabulary.ts";
import { breakSettings, createBreakNetwork, type TokenRun } from "./breaks.ts";
import { linearScorer, WEIGHT_COUNT } from "./linear.ts";
import { createProposer, expand, type Piece } from "./multiword.ts";
import { tokenize } from "./tokenizer.ts";

export const SEGMENTER_SCOPE = "segmenter";
/** The weights of the tokenizer and of the multiword classifier. Short rows lose little to int8 storage. */
export const LINEAR_TABLE = { name: `${SEGMENTER_SCOPE}.linear`, rows: WEIGHT_COUNT / 128, cols: 128 } as const;

export const segmenterSchema = z.object({
  settings: breakSettings,
  /** Whether the treebank has tokens with spaces in them. */
  acrossSpaces: z.boolean(),
});
/** The vocabularies are `cues`, for the sentence network, and `expansions`, the rules for multiword tokens. */
export type SegmenterDefinition = z.infer<typeof segmenterSchema> & { vocabularies: Vocabularies };

/** Tokens, as columns. Offsets are in the text that they were found in. */
export interface Tokens extends TokenRun {
  forms: string[];
  spaced: boolean[];
  starts: number[];
  ends: number[];
  /** The words of a multiword token, and null for any other. */
  pieces: (Piece[] | null)[];
}

export interface Segmenter {
  tokensOf(text: string): Tokens;
  /** For each token of each run, the log odds that a sentence ends there. */
  breaksOf(tape: Tape, runs: readonly TokenRun[]): Float32Array[];
}

export function buildSegmenter(definition: SegmenterDefinition, parameters: Parameters): Segmenter {
  const { settings, acrossSpaces, vocabularies } = definition;
  const table = parameters.table(LINEAR_TABLE.name, LINEAR_TABLE.rows, LINEAR_TABLE.cols, null);
  const breaks = createBreakNetwork(within(parameters, SEGMENTER_SCOPE), settings, vocabularies.cues);
  const propose = createProposer(vocabularies.expansions);

  function tokensOf(text: string): Tokens {
    const score = linearScorer(elementsOf(table.value));
    const bounds = tokenize(text, acrossSpaces, (features) => score(features) > 0);
    const tokens: Tokens = { forms: [], spaced: [], starts: [], ends: [], pieces: [] };
    for (let at = 0; at < bounds.length; at += 2) {
      const spelling = text.slice(bounds[at], bounds[at + 1]);
      tokens.forms.push(plainSpelling(acrossSpaces ? withPlainSpaces(spelling) : spelling));
      tokens.spaced.push(bounds[at + 1] !== bounds[at + 2]);
      tokens.starts.push(bounds[at]);
      tokens.ends.push(bounds[at + 1]);
    }
    tokens.pieces = tokens.forms.map((form, index) => {
      const proposals = form.includes(" ") ? [] : propose(tokens.forms, index);
      return proposals.length > 0
        ? expand(text.slice(tokens.starts[index], tokens.ends[index]), proposals, score)
        : null;
    });
    return tokens;
  }

  return { tokensOf, breaksOf: breaks.predict };
}

export const segmenterSpecsOf = (definition: SegmenterDefinition): ParameterSpec[] =>
  declareParameters((parameters) => buildSegmenter(definition, parameters));
