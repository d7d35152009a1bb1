import { formatConllu } from "../../src/formats/conllu.ts";
import { nodeHost } from "../../src/node/host.ts";
import { fileOfModel, SMALL_MODELS } from "../../src/node/languages/ready-models.ts";
import { openModel } from "../../src/pipeline/load-parser.ts";
import { EMPTY_DRAFT, sentenceIn } from "../../web/model/draft.ts";
import { createEngine } from "../../web/model/engine.ts";
import { pinsOf, textOf } from "../../web/model/marks.ts";
import { opened, writtenSentences } from "../../web/model/sentences.ts";
import { Session } from "../../web/model/session.ts";

const models = new Map();

export const supplies = {
  host: nodeHost,
  ready: SMALL_MODELS,
  prepareDetector: async () => true,
  async open(model) {
    const source = typeof model === "string" ? fileOfModel(model) : new Uint8Array(await model.arrayBuffer());
    if (!models.has(model)) models.set(model, await openModel(nodeHost, source));
    return models.get(model);
  },
};
export const engine = createEngine(supplies);

/** A session whose parser answers only when it is told to, so that a test decides what interrupts what. */
export function start(draft, confirm = async (_question, _losses) => true) {
  const questions = [];
  const parse = (...inputs) => new Promise((resolve) => questions.push({ inputs, resolve }));
  const session = new Session(draft, { ...engine, parse }, { onChange() {}, confirm });
  session.resume();
  async function answer() {
    const question = questions.shift();
    question?.resolve(await engine.parse(...question.inputs));
    await new Promise(setImmediate);
  }
  async function finish() {
    while (session.isWorking) await answer();
    return session.draft;
  }
  return { session, answer, finish };
}

/** Gives the draft once the parser has done all that it calls for. */
export const finished = (draft) => start(draft).finish();

/** The content is text, a file, or sentences. */
export async function draftOf(content, model = null) {
  const source = Array.isArray(content) ? content.map(formatConllu).join("") : content;
  return finished(opened({ ...EMPTY_DRAFT, model }, null, await engine.read(model, source)));
}

export const fileOf = (draft) => [...writtenSentences(draft)].join("");

/** Gives each pin of an entry as `word cell value`. */
export const pinsIn = (entry) =>
  sentenceIn(entry).words.flatMap((word) => pinsOf(word).map((cell) => `${word.id} ${cell} ${textOf(word, cell)}`));

/** Spaces stand for the tabs in the rows of words. */
export const withTabs = (conllu) => conllu.replace(/^\d.*/gm, (row) => row.replaceAll(" ", "\t"));
