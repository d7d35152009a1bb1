// What the networks know of a word besides its vector: its tag, its capitals and its affixes.
import * as z from "zod";
import { gatherRows } from "../../nn/operations.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { frequent, labelList, lookupIn, wordList } from "../../text/forms/vocabulary.ts";
import type { Component } from "../component.ts";
import type { Example } from "../network.ts";
import type { VectorTable } from "../vectors.ts";
import { EMBEDDING_VALUES } from "./layers.ts";
import type { ConvolutionalSettings } from "./settings.ts";
import { type Feature, gatherRuns } from "./windows.ts";

/** The words, affixes and tags that have a vector. The tags are also the classes of the window tagger. */
const windowData = z.object({ words: wordList(), affixes: wordList(), upos: labelList() });
type WindowData = z.infer<typeof windowData>;

export const windows: Component<WindowData> = {
  data: windowData,
  columns: ({ upos }) => (upos.length > 0 ? ["upos"] : []),
};

/** What each of the three networks is built from. */
export interface WindowInputs extends WindowData {
  settings: ConvolutionalSettings;
  pretrained: VectorTable | null;
}

const [PADDING, OTHER, RESERVED] = [0, 1, 2];

export function createTagFeature(parameters: Parameters, tags: readonly string[], size: number): Feature {
  const table = parameters.table("tags.table", RESERVED + tags.length, size, EMBEDDING_VALUES);
  const placeOf = lookupIn(tags);
  const rowOf = (tag: string | null): number => (placeOf(tag) < 0 ? OTHER : RESERVED + placeOf(tag));
  return {
    size,
    embed: (tape, examples) =>
      gatherRows(tape, table, Int32Array.from([PADDING, PADDING, ...examples.flatMap(({ upos }) => upos.map(rowOf))])),
  };
}

const CAPITALS_SIZE = 5;
/** The patterns match a word without letters, one without capitals, and one with a capital only at its start. */
const CAPITAL_PATTERNS = [/^\P{L}*$/u, /^[^\p{Lu}\p{Lt}]*$/u, /^[\p{Lu}\p{Lt}][^\p{Lu}\p{Lt}]*$/u];

export function createCapitalsFeature(parameters: Parameters): Feature {
  const table = parameters.table("capitals.table", RESERVED + CAPITAL_PATTERNS.length, CAPITALS_SIZE, EMBEDDING_VALUES);
  function rowOf(form: string): number {
    const place = CAPITAL_PATTERNS.findIndex((pattern) => pattern.test(form));
    return place < 0 ? OTHER : RESERVED + place;
  }
  return {
    size: CAPITALS_SIZE,
    embed: (tape, examples) =>
      gatherRows(
        tape,
        table,
        Int32Array.from([PADDING, PADDING, ...examples.flatMap(({ forms }) => forms.map(rowOf))]),
      ),
  };
}

const AFFIX_SIZE = 2;
/** An affix is kept if this many different words have it. */
const MIN_WORD_TYPES = 5;

/** The prefix and the suffix of each length, marked `^` and `$`. A word has no affix as long as itself. */
function affixesOf(form: string, maxLength: number): (string | null)[] {
  const letters = [...form.toLowerCase()];
  const affixes = new Array<string | null>(2 * maxLength).fill(null);
  for (let i = 0, prefix = "", suffix = ""; i < Math.min(maxLength, letters.length - 1); i++) {
    prefix += letters[i];
    suffix = letters[letters.length - 1 - i] + suffix;
    affixes[2 * i] = `^${prefix}`;
    affixes[2 * i + 1] = `$${suffix}`;
  }
  return affixes;
}

export function collectAffixes(examples: readonly Example[], maxLength: number): string[] {
  const types = new Set(examples.flatMap(({ forms }) => forms.map((form) => form.toLowerCase())));
  return frequent(
    [...types].flatMap((form) => affixesOf(form, maxLength)),
    MIN_WORD_TYPES,
  );
}

/** One table serves every kind of affix. It begins with each kind's own padding, then each kind's "other". */
export function createAffixFeature(parameters: Parameters, affixes: readonly string[], maxLength: number): Feature {
  const kinds = 2 * maxLength;
  const table = parameters.table("affixes.table", RESERVED * kinds + affixes.length, AFFIX_SIZE, EMBEDDING_VALUES);
  const placeOf = lookupIn(affixes);
  const padding = Array.from({ length: kinds }, (_, kind) => PADDING * kinds + kind);
  return {
    size: kinds * AFFIX_SIZE,
    embed(tape, examples) {
      const rows = [...padding, ...padding];
      for (const form of examples.flatMap(({ forms }) => forms)) {
        for (const [kind, place] of affixesOf(form, maxLength).map(placeOf).entries()) {
          rows.push(place < 0 ? OTHER * kinds + kind : RESERVED * kinds + place);
        }
      }
      return gatherRuns(tape, table, Int32Array.from(rows), kinds);
    },
  };
}
