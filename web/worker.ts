// All the slow work happens here, so that the page never waits.
import { loadParser, type Parser } from "../src/entries/browser.ts";
import { parse, split } from "./model/parsing.ts";
import { read } from "./model/reading.ts";
import type { Call, Reply, Tasks } from "./tasks.ts";

const reply = (message: Reply): void => postMessage(message);

/** The page asks for no parse before a model has loaded. */
let parser: Parser;
let loading: AbortController | undefined;

const tasks: Tasks = {
  async load(model) {
    loading?.abort();
    loading = new AbortController();
    const { signal } = loading;
    const loaded = await loadParser(typeof model === "string" ? model : new Uint8Array(await model.arrayBuffer()), {
      signal,
      onProgress: ({ bytes, totalBytes }) => reply({ loaded: bytes / totalBytes }),
    });
    signal.throwIfAborted();
    parser = loaded;
    return parser.info.model;
  },
  read,
  split: async (texts) => texts.map((text) => split(parser, text)),
  parse: async (requests, order) => parse(parser, requests, order),
};

addEventListener("message", ({ data: { id, task, inputs } }: MessageEvent<Call>) => {
  (tasks[task] as (...inputs: unknown[]) => Promise<unknown>)(...inputs).then(
    (result) => reply({ id, result }),
    (error: Error) => reply({ id, error: error.message }),
  );
});
