// What the page asks of its worker.
import type { ParserInfo } from "../src/entries/browser.ts";
import type { Content } from "./model/draft.ts";
import type { Parsed, Request } from "./model/parsing.ts";
import type { Found } from "./model/typing.ts";

export interface Tasks {
  /** A model that cannot be loaded leaves the last one in use. */
  load(model: string | File): Promise<ParserInfo["model"]>;
  read(file: File): Promise<Content>;
  split(texts: string[]): Promise<Found[][]>;
  parse(requests: Request[], order: 1 | 2): Promise<Parsed[]>;
}

export interface Call {
  id: number;
  task: keyof Tasks;
  inputs: unknown[];
}

/** `loaded` is the share of the model that has come. */
export type Reply = { id: number; result: unknown } | { id: number; error: string } | { loaded: number };
