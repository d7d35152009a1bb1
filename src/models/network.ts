// What a network takes and gives.
import type { ErrorCode } from "../document/error-codes.ts";
import type { Alternative } from "../document/sentence.ts";
import type { Tape, Tensor } from "../nn/tape.ts";
import type { EntitySpan } from "../trees/entities.ts";
import type { Subwords } from "./transformer/subwords.ts";

export const TAG_COLUMNS = ["upos", "xpos", "feats"] as const;
export type TagColumn = (typeof TAG_COLUMNS)[number];

/**
 * A sentence as columns, with an entry for each word and null for what is not known. What is known is the target in
 * training, and a constraint in prediction.
 */
export interface Example extends Record<TagColumn | "deprels", (string | null)[]> {
  forms: string[];
  heads: (number | null)[];
  /** An example has lemmas only in training, and only if its sentence has any. */
  lemmas?: (string | null)[];
  /** An example has the IOB2 tags of its entities only in training, and only if they were annotated. */
  entities?: string[];
  /** In training, the place of the sentence's treebank in the encoder's `treebanks`. The first treebank has none. */
  treebank?: number;
  /** In training, the sentence's language, if that is not the first treebank's. */
  language?: string;
  /** In training, how many times the sentence counts, if not once. */
  weight?: number;
  /** This says where the sentence is, for messages about its annotation. */
  location?: string;
  /** What `Network.prepare` found. */
  prepared?: Prepared;
  /** The forms as the model's transformer reads them, if it has one. */
  subwords?: Subwords;
  /** Cells that do not constrain the prediction, which then has an `appraisal` of them. */
  annotation?: Annotation;
}

/** What the frozen parts of a network say about a sentence, in a form that can be posted between threads. */
export interface Prepared {
  /**
   * The rows that a frozen transformer gave the root and the words. They are shared memory, so posting copies nothing.
   */
  vectors?: Float32Array;
  /** The arcs that a separate pruner proposes, each as `dep * (words + 1) + head`, and its probabilities of all arcs. */
  candidates?: Int32Array;
  marginals?: ArcWeights;
}

export type Annotation = Pick<Example, "heads" | "deprels" | "upos">;

/**
 * An appraisal holds the log probability of each word's head, of its label given that head, and of its tag. Unknown
 * cells have 0.
 */
export type Appraisal = Record<"head" | "deprel" | "upos", number[]>;

export const unknownCells = (length: number): null[] => new Array(length).fill(null);

export function hasKnownCell(cells: readonly unknown[]): boolean {
  for (let word = 0; word < cells.length; word++) if (cells[word] !== null) return true;
  return false;
}

/** The words, with only the given columns. */
export function unannotated(example: Example, given: Subnetwork["given"] = []): Example {
  const unknown = unknownCells(example.forms.length);
  return {
    ...example,
    lemmas: undefined,
    upos: given.includes("upos") ? example.upos : unknown,
    xpos: unknown,
    feats: unknown,
    heads: given.includes("heads") ? example.heads : unknown,
    deprels: unknown,
  };
}

/** Head → dep is at `dep * size + head`. */
export interface ArcWeights {
  readonly size: number;
  readonly values: Float64Array;
}

export interface PredictOptions {
  order: 1 | 2;
  projective: boolean;
  confidence: boolean;
  entities?: boolean;
  /** How many of the likeliest trees to list. */
  alternatives?: number;
  /** The model's settings, with any changes that the family allows at parse time. */
  settings: FamilySettings;
}

/** A column of tags or lemmas is missing if the model never learnt it. */
export interface Prediction extends Partial<Record<TagColumn | "lemma", string[]>> {
  heads: number[];
  deprels: string[];
  entities?: EntitySpan[];
  /** For each word, the entries that components add to its MISC. */
  misc?: string[][];
  /** Uncalibrated probabilities of each head, and of each label given its head. */
  confidence?: { head: number[]; deprel: number[] };
  alternatives?: Alternative[];
  appraisal?: Appraisal;
  /** Second order only: whether the tree is proven best among the candidate arcs. */
  certified?: boolean;
  /** Second order only: the arcs that the search could use, each as `dep * (words + 1) + head`. */
  candidates?: Int32Array;
  /** Why there is no tree, if the caller asked to be told and not stopped. */
  fault?: { code: ErrorCode; message: string };
}

/** Every field is there from the start, so that the code that runs for each word meets objects of one shape. */
export const emptyPrediction = (): Prediction => ({
  heads: [],
  deprels: [],
  upos: undefined,
  xpos: undefined,
  feats: undefined,
  lemma: undefined,
  entities: undefined,
  misc: undefined,
  confidence: undefined,
  alternatives: undefined,
  appraisal: undefined,
  certified: undefined,
  candidates: undefined,
});

/** A part of a network that shares no trained parameter with the rest, and so can be trained and judged alone. */
export interface Subnetwork {
  /** How the names of its parameters begin. */
  readonly prefix: string;
  /** The subnetwork's dev score is this metric, measured with the gold columns that are `given`. */
  readonly metric: "UAS" | "LAS" | "UPOS";
  readonly given: readonly ("upos" | "heads")[];
}

/** A network that is not divided is its own one subnetwork. */
export const WHOLE: Subnetwork = { prefix: "", metric: "LAS", given: [] };

/** `vectors` come from a transformer in front of the network, with a row for each root and word of the examples. */
export interface Network {
  /** Checks the examples before training, and runs the parts that are never trained, so that they run only once. */
  prepare?(tape: Tape, examples: readonly Example[], vectors?: Tensor): Prepared[];
  /** Shares out a sentence's annotation among several examples, for an optimiser that updates after each one. */
  divide?(example: Example, subnetwork: Subnetwork): Example[];
  /** The loss of one subnetwork or of all, summed over the examples. `tape.backward()` then adds its gradient. */
  loss(tape: Tape, examples: readonly Example[], subnetwork?: Subnetwork, vectors?: Tensor): number;
  predict(tape: Tape, examples: readonly Example[], options: PredictOptions, vectors?: Tensor): Prediction[];
}

export interface FamilySettings {
  family: string;
  order: 1 | 2;
  /** What a model of both orders parses with unless it is told. */
  defaultOrder?: 1 | 2;
}
