// Raw text to tokens, words and sentence breaks. It shares nothing with the parser, so every family can have one.
import * as z from "zod";
import { runsIn, withPlainSpaces } from "../../document/white-space.ts";
import { declareParameters, type ParameterSpec, type Parameters, within } from "../../nn/parameters.ts";
import type { Tape } from "../../nn/tape.ts";
import { detached, memoized } from "../memo.ts";
import { plainSpelling } from "../spelling.ts";
import type { Vocabularies } from "../vocabulary.ts";
import { breakSettings, createBreakNetwork, type TokenRun } from "./breaks.ts";
import { KIND_SAMPLES, Kind, kindAt } from "./graphemes.ts";
import { linearScore, type Scorer, WEIGHT_COUNT } from "./linear.ts";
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

/** All that a token's own text tells. Offsets are in that text. */
interface Found {
  form: string;
  start: number;
  end: number;
  spaced: boolean;
  mayExpand: boolean;
}

export function buildSegmenter(definition: SegmenterDefinition, parameters: Parameters): Segmenter {
  const { settings, acrossSpaces, vocabularies } = definition;
  const table = parameters.table(LINEAR_TABLE.name, LINEAR_TABLE.rows, LINEAR_TABLE.cols, null);
  const breaks = createBreakNetwork(within(parameters, SEGMENTER_SCOPE), settings, vocabularies.cues);
  const propose = createProposer(vocabularies.expansions);

  const score: Scorer = (features) => linearScore(table.value.values, table.value.offset, features);

  function tokensIn(text: string): Found[] {
    const bounds = tokenize(text, acrossSpaces, (features) => score(features) > 0);
    const found: Found[] = [];
    for (let at = 0; at < bounds.length; at += 2) {
      const [start, end] = [bounds[at], bounds[at + 1]];
      const spelling = text.slice(start, end);
      const form = detached(plainSpelling(acrossSpaces ? withPlainSpaces(spelling) : spelling));
      const mayExpand = !form.includes(" ") && propose([form], 0).length > 0;
      found.push({ form, start, end, spaced: end !== bounds[at + 2], mayExpand });
    }
    return found;
  }
  // What lies between two spaces is split alike wherever the same kind of grapheme follows.
  const tokensBefore = KIND_SAMPLES.map((sample) =>
    memoized((run) => tokensIn(`${run} ${sample}`).slice(0, sample === "" ? undefined : -1)),
  );

  function tokensOf(text: string): Tokens {
    const tokens: Tokens = { forms: [], spaced: [], starts: [], ends: [], pieces: [] };
    const expandable: number[] = [];
    function add(found: readonly Found[], offset: number): void {
      for (const { form, start, end, spaced, mayExpand } of found) {
        if (mayExpand) expandable.push(tokens.forms.length);
        tokens.forms.push(form);
        tokens.spaced.push(spaced);
        tokens.starts.push(offset + start);
        tokens.ends.push(offset + end);
        tokens.pieces.push(null);
      }
    }
    const runs = acrossSpaces ? [] : runsIn(text);
    if (acrossSpaces) add(tokensIn(text), 0);
    for (let at = 0; at < runs.length; at += 2) {
      const run = text.slice(runs[at], runs[at + 1]);
      const following = at + 2 === runs.length || /^[a-z\d]+$/i.test(run) ? Kind.space : kindAt(text, runs[at + 2]);
      add(tokensBefore[following](run), runs[at]);
    }
    for (const index of expandable) {
      const spelling = text.slice(tokens.starts[index], tokens.ends[index]);
      tokens.pieces[index] = expand(spelling, propose(tokens.forms, index), score);
    }
    return tokens;
  }

  return { tokensOf, breaksOf: breaks.predict };
}

export const segmenterSpecsOf = (definition: SegmenterDefinition): ParameterSpec[] =>
  declareParameters((parameters) => buildSegmenter(definition, parameters));
