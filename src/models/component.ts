// What a model is made of. components.ts lists the components, and docs/architecture.md says how to add one.
import type * as z from "zod";
import type { WordVectors } from "../formats/vectors.ts";
import type { Matrix } from "../nn/matrix.ts";
import type { Parameters } from "../nn/parameters.ts";
import type { Tape, Tensor } from "../nn/tape.ts";
import type { Batch } from "./encoder/batch.ts";
import type { Labels } from "./labels.ts";
import type { ArcWeights, Example, Prediction, PredictOptions, TagColumn } from "./network.ts";

export interface Component<Data = unknown> {
  /**
   * All that the model file keeps of the component but its parameters. Declare each list with `wordList` or `labelList`.
   * A parameter may end with a row for each item of a list: adapting then adds rows, and scrubbing removes them.
   */
  readonly data: z.ZodType<Data> & { readonly shape: z.ZodRawShape };
  /** The columns that the component fills, as `rootward info` lists them. */
  columns?(data: Data): readonly string[];
}

/** What the components of a network collect their data from. */
export interface Corpus {
  /** The gold sentences and then the silver ones, and the gold ones alone. */
  readonly examples: readonly Example[];
  readonly gold: readonly Example[];
  /** The names of the treebanks after the first. */
  readonly treebanks: readonly string[];
  readonly vectors: WordVectors | null;
}

/** A component on top of the encoder. `Model` declares what it reads of the model's definition, such as its settings. */
export interface Head<Data = unknown, Model extends { settings: object } = { settings: object }>
  extends Component<Data> {
  /** The settings that the head adds to those of the network, each with its default. */
  readonly settings?: z.ZodRawShape;
  /** A head that reads no states does not call for the layers of a branch. */
  readonly readsStates?: false;
  /** Returns undefined if the corpus or the settings give the head nothing to learn. */
  collect?(corpus: Corpus, settings: Model["settings"]): Data | undefined;
  /** `inputs` is the size of a word's state. Names of parameters should begin with the head's own. */
  build(parameters: Parameters, inputs: number, data: Data, model: Model): HeadNetwork;
}

/** `states` has a row for each row of the batch. */
export interface HeadNetwork {
  /** The loss, summed over the batch. The head writes the gradient of its scores, as `crossEntropy` does. */
  loss?(tape: Tape, states: Tensor, batch: Batch): number;
  /** Writes the head's results into `pass.predictions`. */
  predict(pass: Pass, states: Tensor): void;
}

/** One batch on its way through the parser and then the heads. Each sees what those before it have written. */
export interface Pass {
  readonly tape: Tape;
  readonly batch: Batch;
  readonly options: PredictOptions;
  readonly predictions: Prediction[];
  /** The parser, the tagger and the lemmatizer each set one of these three, so that a later head can redo its choice. */
  readonly treeScoresOf: (sentence: number) => TreeScores;
  bestTagsWithout: ((sentence: number, word: number, banned: readonly string[]) => Choice<WordTags> | null) | null;
  lemmatize: ((sentence: number, analysis: Prediction) => void) | null;
  /** A model with a rule scorer has this, to choose among the lemmas of a homograph. */
  chooseLemma: ((sentence: number, word: number, form: string, lemmas: readonly string[]) => string) | null;
}

export type WordTags = Partial<Record<TagColumn, string>>;

/** `regret` is how much less the item scores than the best choice of all. */
export interface Choice<Item> {
  item: Item;
  regret: number;
}

export interface DecodedTree {
  /** The head of each node. */
  heads: Int32Array;
  score: number;
}

/** The parser's scores of one sentence. They last until the arena takes back its memory. */
export interface TreeScores {
  readonly labels: Labels;
  /** Whether labels take part in choosing the tree. */
  readonly isJoint: boolean;
  /** Each arc's weight with its best label, and with its labels summed out. */
  best(): ArcWeights;
  summed(): ArcWeights;
  /** The probabilities from which the confidence of an arc comes. */
  marginals(): ArcWeights;
  /** The scores of the labels of a word, counted from 1, with a row for each head. */
  labelScores(dep: number): Matrix;
  decode(weights: ArcWeights): DecodedTree;
  /** Where `decode` searches only among likely arcs, this searches among many more. Their scores do not compare. */
  readonly decodeWidely: ((weights: ArcWeights) => DecodedTree) | null;
  /** What `decode` gives for the `best` weights, if that is known already. */
  readonly bestTree: DecodedTree | undefined;
}
