import type { Sentence } from "../document/sentence.ts";
import type { TransformerSource } from "../models/transformer/definition.ts";
import type { DownloadControls, Host, TransformerFiles } from "../pipeline/host.ts";
import type { LoadOptions } from "../pipeline/load-parser.ts";
import type { Parser } from "../pipeline/parser.ts";

/** What training needs from its platform, beyond what parsing does. */
export interface TrainingHost extends Host {
  checkReadable(path: string): void;
  checkWritable(path: string): void;
  readBytes(path: string): AsyncIterable<Uint8Array>;
  readText(path: string, options?: { encoding?: string }): AsyncIterable<string>;
  readSentences(path: string, options: { encoding?: string }): AsyncIterable<Sentence>;
  /** Leaves an existing file whole until its replacement is complete. */
  writeFile(path: string, chunks: Iterable<Uint8Array | string>): Promise<void>;
  appendFile(path: string, text: string): Promise<void>;
  /** Whether both paths exist and lead to one file, however they are spelt. */
  isSameFile(a: string, b: string): boolean;
  /** The file that a model's name stands for. */
  modelPath(model: string): string;
  exists(path: string): boolean;
  /** Does nothing if the folder is there. */
  makeFolder(path: string): Promise<void>;
  remove(path: string): Promise<void>;
  /** `wanted` is a folder, or a name on the Hugging Face hub. */
  findTransformer(wanted: string, controls: DownloadControls): Promise<TransformerFiles>;
  /** Finds the very checkpoint that the model in the file at `path` was trained with. */
  findTransformerAgain(source: TransformerSource, path: string, controls: DownloadControls): Promise<TransformerFiles>;
  /** The parser warns of text that is plainly not in its language. */
  loadTeacher(path: string, options: LoadOptions): Promise<Parser>;
  /** A hash of the parts, for telling whether data has changed. */
  digest(parts: Iterable<Uint8Array | string>): string;
}
