import { formatConllu } from "../../src/formats/conllu.ts";
import { EMPTY_DRAFT, opened, sentenceIn } from "../../web/model/draft.ts";
import { pinsOf } from "../../web/model/marks.ts";
import { parse, split } from "../../web/model/parsing.ts";
import { Session } from "../../web/model/session.ts";
import { english } from "../english.ts";

/** A session whose parser answers only when it is told to, so that a test decides what interrupts what. */
export function start(draft) {
  const questions = [];
  const asked = (work) => new Promise((resolve) => questions.push(() => resolve(work())));
  const session = new Session(draft, {
    onChange() {},
    onFailure(error) {
      throw error;
    },
  });
  session.resume({
    split: (texts) => asked(() => texts.map((text) => split(english, text))),
    parse: (requests, order) => asked(() => parse(english, requests, order)),
  });
  async function answer() {
    questions.shift()?.();
    await new Promise(setImmediate);
  }
  async function finish() {
    while (session.isWorking) await answer();
    return session.draft;
  }
  return { session, answer, finish };
}

/** The draft once the parser has done all that it calls for. */
export const finished = (draft) => start(draft).finish();

export const draftOf = (content) =>
  finished(opened(EMPTY_DRAFT, null, typeof content === "string" ? content : content.map(formatConllu)));

/** Each pin of an entry, as `word cell value`. */
export const pinsIn = (entry) =>
  sentenceIn(entry).words.flatMap((word) =>
    pinsOf(word).map((cell) => `${word.id} ${cell} ${cell === "feats" ? JSON.stringify(word.feats) : word[cell]}`),
  );
