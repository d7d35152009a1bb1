// The encoder's input: for each position, its pre-trained vector, its spelling, its own trainable vector and
// the transformer's.
import * as z from "zod";
import { flag, group, optionalSize, probability, size } from "../../document/setting-types.ts";
import type { WordVectors } from "../../formats/vectors.ts";
import { createLinear } from "../../nn/linear.ts";
import { elementsOf, repeated } from "../../nn/matrix.ts";
import { add, concatenate, gatherRows, scaleRows } from "../../nn/operations.ts";
import { normal, type Parameters, within } from "../../nn/parameters.ts";
import { cached, type RowFunction } from "../../nn/row-cache.ts";
import { constant, type Tape, type Tensor, view } from "../../nn/tape.ts";
import { collectMarks, standInsFor } from "../../text/forms/stand-ins.ts";
import { frequent, labelList, lookupIn, wordList } from "../../text/forms/vocabulary.ts";
import type { Corpus } from "../component.ts";
import type { TransformerDefinition } from "../transformer/definition.ts";
import { buildVectorTable, type VectorData } from "../vectors.ts";
import type { Batch } from "./batch.ts";
import { characterSettings, createCharacterEncoder } from "./characters.ts";
import { type Sources, sourceData, sourceRows } from "./sources.ts";

export const embeddingSettings = z.strictObject({
  words: group({
    size: optionalSize(100),
    minCount: size(2),
    besideVectors: flag(true),
    deviation: z.number().min(0).default(0.1),
    dropout: probability(0.33),
  }),
  vectors: group({ size: size(100), dropout: probability(0.05) }),
  characters: characterSettings,
  wordDropout: probability(0.1),
});
type EmbeddingSettings = z.infer<typeof embeddingSettings>;

export const encoderData = z.object({
  /** The words, in lower case, and the characters that have a trainable vector. */
  words: wordList(),
  characters: labelList(),
  /** The marks that need no stand-in, or null if none does. */
  marks: labelList().nullable(),
  ...sourceData.shape,
});
type EncoderData = z.infer<typeof encoderData>;

/** What the encoder reads of a model's definition. */
export interface EncoderInputs<Settings = EmbeddingSettings> {
  settings: Settings;
  encoder: EncoderData;
  vectors?: VectorData;
  transformer?: TransformerDefinition;
}

interface Embedding {
  readonly size: number;
  /** A row for each position, in sequence order. */
  embed(tape: Tape, batch: Batch): Tensor;
  /** Gives the same rows in parsing, but for any treebank's vector, if they depend on nothing else than the forms. */
  readonly ofForms?: RowFunction;
}

/** A row for each form, or null for the root. */
interface FormEmbedding {
  readonly size: number;
  embed: RowFunction;
}

const [UNKNOWN, ROOT, RESERVED] = [0, 1, 2];

export function collectSpellings({ examples, gold, treebanks }: Corpus, settings: EmbeddingSettings): EncoderData {
  const forms = examples.flatMap((example) => example.forms);
  return {
    treebanks,
    languages: frequent(gold.map(({ language }) => language ?? null)),
    marks: collectMarks(gold.flatMap((example) => example.forms)),
    words: frequent(settings.words.size > 0 ? forms.map((form) => form.toLowerCase()) : [], settings.words.minCount),
    characters: frequent(
      forms.flatMap((form) => [...form]),
      settings.characters.minCount,
    ),
  };
}

/** Tools differ tenfold in the scale of their vectors. A root mean square of 1 lets the same settings suit them all. */
export function withUnitScale(vectors: WordVectors): WordVectors {
  const { values } = vectors;
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += values[i] * values[i];
  const factor = squares > 0 ? Math.sqrt(values.length / squares) : 1;
  for (let i = 0; i < values.length; i++) values[i] *= factor;
  return vectors;
}

export function createEmbedding(
  parameters: Parameters,
  { settings, encoder, vectors, transformer }: EncoderInputs,
): Embedding {
  const spell = createCharacterEncoder(within(parameters, "characters"), settings.characters, encoder.characters);
  const parts: FormEmbedding[] = [{ size: settings.characters.size, embed: spell }];
  if (vectors) parts.push(createPretrainedVectors(parameters, settings.vectors, vectors));
  if (settings.words.size > 0 && (!vectors || settings.words.besideVectors))
    parts.push(createWordVectors(parameters, settings.words, encoder.words));
  const { withStandIns } = standInsFor(encoder.marks, encoder.characters);
  const embedForms: FormEmbedding["embed"] = (tape, forms) => {
    const read = Array.from(forms, (form) => form && withStandIns(form));
    return concatenate(
      tape,
      parts.map((part) => part.embed(tape, read)),
    );
  };
  const recall = cached(embedForms);
  const joined: Embedding = {
    size: parts.reduce((total, part) => total + part.size, transformer?.architecture.size ?? 0),
    embed(tape, { forms, vectors }) {
      const own = (tape.training ? embedForms : recall)(tape, forms);
      if (!transformer) return own;
      if (!vectors) throw new TypeError("This batch has not been through the transformer.");
      return concatenate(tape, [own, vectors]);
    },
    ofForms: transformer ? undefined : recall,
  };
  const dropped = settings.wordDropout > 0 ? withWordDropout(parameters, joined, settings.wordDropout) : joined;
  const { size, embed } = encoder.treebanks.length > 0 ? withTreebanks(parameters, dropped, encoder) : dropped;
  return { size, embed, ofForms: dropped.ofForms };
}

/** Adds the vector of a sentence's treebank to each of its words. */
function withTreebanks(parameters: Parameters, { size, embed }: Embedding, sources: Sources): Embedding {
  const table = parameters.table("treebanks", sources.treebanks.length, size, normal(0.5));
  return {
    size,
    embed(tape, batch) {
      const x = embed(tape, batch);
      const bySentence = sourceRows(sources, "treebanks", batch.examples);
      if (bySentence.every((row) => row < 0)) return x;
      const rows = batch.owners.map((sentence) => bySentence[sentence]);
      return add(tape, x, gatherRows(tape, table, rows));
    },
  };
}

/** Whether, in training, to treat a known word as unknown. */
const forgets = (tape: Tape, rate: number): boolean => rate > 0 && tape.random !== null && tape.random.uniform() < rate;

export const VECTOR_PROJECTION = "vectors.projection";

function createPretrainedVectors(
  parameters: Parameters,
  { size, dropout }: EmbeddingSettings["vectors"],
  data: VectorData,
): FormEmbedding {
  const { table, rowOf: placeOf } = buildVectorTable(parameters, data);
  const project = createLinear(within(parameters, VECTOR_PROJECTION), data.size, size, { bias: null });

  function rowOf(form: string): number {
    const lower = form.toLowerCase();
    const place = placeOf(lower);
    // Cased vectors may know a name only with its capital.
    return place >= 0 || lower === form ? place : placeOf(form);
  }

  return {
    size,
    embed(tape, forms) {
      const rows = Int32Array.from(forms, (form) => (form === null || forgets(tape, dropout) ? -1 : rowOf(form)));
      return project(tape, gatherRows(tape, table, rows));
    },
  };
}

function createWordVectors(
  parameters: Parameters,
  { size, deviation, dropout }: EmbeddingSettings["words"],
  words: readonly string[],
): FormEmbedding {
  const table = parameters.table("words.table", RESERVED + words.length, size, normal(deviation));
  const placeOf = lookupIn(words);

  function rowOf(tape: Tape, form: string): number {
    const place = placeOf(form.toLowerCase());
    return place < 0 || forgets(tape, dropout) ? UNKNOWN : RESERVED + place;
  }

  return {
    size,
    embed: (tape, forms) =>
      gatherRows(
        tape,
        table,
        Int32Array.from(forms, (form) => (form === null ? ROOT : rowOf(tape, form))),
      ),
  };
}

/**
 * In training, a learnt vector d replaces a position's whole input at the given rate. Otherwise they mix at that rate.
 */
function withWordDropout(parameters: Parameters, { size, embed, ofForms }: Embedding, rate: number): Embedding {
  const replacement = parameters.table("dropped", 1, size, normal(1 / Math.sqrt(size)));
  /** x + share · (d − x), where a row's share is 1 or 0 in training, and otherwise the rate. */
  function mixed(tape: Tape, x: Tensor, isDropped?: readonly boolean[]): Tensor {
    const shares = tape.arena.matrix(x.value.rows, 1);
    if (isDropped) elementsOf(shares).set(isDropped.map(Number));
    else elementsOf(shares).fill(rate);
    const d = view(replacement, (row) => repeated(row, shares.rows));
    return add(tape, x, scaleRows(tape, add(tape, d, x, -1), constant(shares)));
  }
  return {
    size,
    embed(tape, batch) {
      if (!tape.training) return mixed(tape, embed(tape, batch));
      const isDropped = batch.forms.map(() => forgets(tape, rate));
      // Nothing of a dropped word survives, so it is embedded as the root, which is the cheapest to spell.
      const forms = batch.forms.map((form, row) => (isDropped[row] ? null : form));
      return mixed(tape, embed(tape, { ...batch, forms }), isDropped);
    },
    ofForms: ofForms && ((tape, forms) => mixed(tape, ofForms(tape, forms))),
  };
}
