// All the work happens here, so that the page never waits.
import { isSentence } from "../src/document/text-document.ts";
import { loadParser, type Parser, type Sentence } from "../src/entries/browser.ts";
import { decodeInput } from "../src/formats/input.ts";
import { decodeText } from "../src/io/encodings.ts";
import type { Reply, Request, Tasks } from "./messages.ts";

const reply = (message: Reply): void => postMessage(message);

let loaded: Parser | undefined;

function parser(): Parser {
  if (loaded) return loaded;
  throw new Error("No model is loaded. Choose one with “Load a model”.");
}

const tasks: Tasks = {
  async load(model) {
    loaded = await loadParser(model, { onProgress: ({ bytes, totalBytes }) => reply({ loaded: bytes / totalBytes }) });
    return loaded.info.model;
  },

  async read(text) {
    const groups: Sentence[][] = [];
    for await (const item of decodeInput(text, { file: "The text" })) {
      if (isSentence(item)) groups.push([{ ...item, words: item.words.map((word) => ({ ...word, head: null })) }]);
      else groups.push(parser().segment(typeof item.text === "string" ? item.text : text).sentences);
    }
    return groups.flat();
  },

  async decode({ name, bytes }) {
    const chunks = (async function* () {
      yield bytes;
    })();
    let text = "";
    for await (const chunk of decodeText(chunks, { file: name })) text += chunk;
    return text;
  },

  async parse(sentences) {
    const orders = ([1, 2] as const).slice(0, parser().info.model.order);
    const parses = orders.map((order) => parser().annotate(sentences, { order, confidence: true, keep: ["head"] }));
    return sentences.map((_, index) => parses.map((trees) => trees[index]));
  },
};

// One at a time, so that nothing is parsed before the model that was asked for earlier has come.
let queue = Promise.resolve();
addEventListener("message", ({ data: { id, task, input } }: MessageEvent<Request>) => {
  queue = queue.then(() =>
    tasks[task](input as never).then(
      (result) => reply({ id, result }),
      (error: Error & { code?: string }) => reply({ id, error: error.message, code: error.code ?? error.name }),
    ),
  );
});
