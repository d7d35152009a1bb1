// Random edits, corrections, undos, reloads and changes of model, while the parser answers at random moments. The test
// knows a word by its form and by the number of letters before it in the document, which the editor never counts.
import { expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { surfaceTokens } from "../../src/document/metadata.ts";
import { loadParser, parseConllu } from "../../src/entries/index.ts";
import { compilePattern } from "../../src/entries/search.ts";
import { Random } from "../../src/nn/random.ts";
import { ruleBreaches } from "../../src/trees/breaches.ts";
import { correctCell, correctHead } from "../../web/model/corrections.ts";
import * as steps from "../../web/model/draft.ts";
import { Listing } from "../../web/model/listing.ts";
import { changedKeys, EMPTY_DESK, recordsOf, savedIn } from "../../web/model/records.ts";
import { joinWords, splitWord } from "../../web/model/reshaping.ts";
import { appended, removed } from "../../web/model/sentences.ts";
import { english } from "../english.ts";
import { draftOf, engine, fileOf, start, withTabs } from "./support.ts";

// The texts repeat words and sentences, so that a pin has twins to stray to.
const TEXTS = [
  "The man saw the man on the pier.",
  "We can't see the old old boat.",
  "It rained, and it rained.",
  withTabs(`# text = the dog saw the dog
1 the the DET _ _ 2 det 2:det _
2 dog dog NOUN _ _ 3 nsubj 3:nsubj Gloss=hound
3 saw see VERB _ _ 0 root 0:root _
4 the the DET _ _ 5 det 5:det _
5 dog dog NOUN _ _ 3 obl 3:obl:at _

`),
];
const QUERIES = [
  { filter: "all", sorting: "doubt", pattern: "{upos:NOUN} >det {}" },
  { filter: "open", sorting: "text", pattern: "{} >/nmod|obl/ {}" },
  { filter: "corrected", sorting: "doubt", pattern: "" },
  { filter: "faulty", sorting: "text", pattern: "" },
];
const parsers = { en: english, fr: await loadParser("fr", { onNotice() {} }) };

const lettersIn = (text) => text.replaceAll(" ", "").length;

/** Gives each sentence of the download, with the place at which it, its tokens and its words begin. */
function layoutOf(draft) {
  let at = 0;
  return parseConllu(fileOf(draft)).map((sentence) => {
    const [from, words] = [at, []];
    const tokens = surfaceTokens(sentence).map((token) => {
      const start = at;
      at += lettersIn(token.form);
      for (const { form } of sentence.words.slice((token.first ?? token.id) - 1, token.last ?? token.id))
        words.push({ at: start, form });
      return { start, text: token.form + (token.misc.includes("SpaceAfter=No") ? "" : " ") };
    });
    return { sentence, from, to: at, tokens, words };
  });
}

const pinsOf = (draft) =>
  layoutOf(draft).flatMap(({ sentence, words }) =>
    sentence.words.flatMap((word) => {
      const cells = /Fixed=([\w,]+)/.exec(word.misc.join("|"))?.[1].split(",") ?? [];
      const value = (cell) => (cell === "head" ? (words[word.head - 1] ?? "root") : word[cell]);
      return cells.map((cell) => ({ word: words[word.id - 1], cell, value: value(cell) }));
    }),
  );

/** Moves the pins for a stretch of letters that is replaced. A word inside it is nowhere afterwards. */
function shifted(pins, from, to, added) {
  const moved = (word) => ({
    ...word,
    at: word.at < from ? word.at : word.at < to ? -1 : word.at - (to - from) + added,
  });
  return pins.map(({ word, cell, value }) => ({ word: moved(word), cell, value: value?.form ? moved(value) : value }));
}

function searchAfresh(draft, { filter, pattern }) {
  const wanted = {
    all: () => true,
    open: ({ comments }) => !comments.includes("# done = yes"),
    corrected: (sentence) => /Fixed=|fixed_boundaries/.test(JSON.stringify(sentence)),
    faulty: (sentence) => ruleBreaches(sentence).length > 0,
  }[filter];
  return parseConllu(fileOf(draft)).flatMap((sentence, at) =>
    wanted(sentence) && (!pattern || compilePattern(pattern).matches(sentence).length > 0) ? draft.entries[at].key : [],
  );
}

async function simulate(seed) {
  const random = new Random(seed);
  const below = (limit) => Math.floor(random.uniform() * limit);
  const pick = (items) => items[below(items.length)];
  const tally = { pins: 0, asked: 0 };
  let [serial, asked] = [0, null];
  async function confirm(_question, losses) {
    asked = { pins: losses.filter((loss) => loss.startsWith("The pin")).length, isAgreed: below(3) > 0 };
    return asked.isAgreed;
  }
  let { session, answer, finish } = start(await draftOf(TEXTS.slice(0, 3).join(" ")), confirm);
  let truth = { pins: [], model: null, order: 1 };
  let history = { undo: [], redo: [] };
  let listings = QUERIES.map((query) => new Listing(query));
  const disk = new Map();
  let written = new Map();

  /** `expected` says what the step does to the pins. Any that is missing after it must have been asked about. */
  async function take(step, expected = (pins) => pins, choices = {}) {
    const before = session.draft;
    asked = null;
    await (async () => step())().catch((error) => expect(error.code, error.stack).toBe("EDIT_REFUSED"));
    if (session.draft === before) return;
    const [due, pins] = [expected(truth.pins), pinsOf(session.draft)];
    expect(due).toEqual(expect.arrayContaining(pins));
    expect(asked ?? { pins: 0, isAgreed: true }).toEqual({ pins: due.length - pins.length, isAgreed: true });
    tally.asked += due.length - pins.length;
    history = { undo: [...history.undo, truth], redo: [] };
    truth = { ...truth, ...choices, pins };
  }
  const change = (step, expected?, options?) => take(() => session.step(step, options), expected);
  const without = (word, cell) => (pins) =>
    pins.filter((pin) => pin.cell !== cell || pin.word.at !== word.at || pin.word.form !== word.form);
  const pinning = (word, cell, value) => (pins) => [...without(word, cell)(pins), { word, cell, value }];

  function pinCell({ key, id, words }) {
    const [cell, value] = pick([
      ["lemma", `mark${++serial}`],
      ["upos", pick(["NOUN", "ADV"])],
      ["deprel", pick(["nmod", "advmod", "det"])],
    ]);
    const step = (draft) => steps.correct(draft, key, (own) => correctCell(own, id, cell, value));
    return change(step, pinning(words[id - 1], cell, value));
  }
  function pinHead({ key, id, words }) {
    const head = below(words.length + 1);
    const step = (draft) => steps.correct(draft, key, (own) => correctHead(own, id, head));
    return change(step, pinning(words[id - 1], "head", words[head - 1] ?? "root"));
  }
  function retype({ key, tokens, to }) {
    const kind = pick(["insert", "delete", "replace"]);
    const first = below(tokens.length);
    const end = kind === "insert" ? first : Math.min(tokens.length, first + 1 + below(3));
    const newWord = () => (kind === "insert" ? pick(["the", "man", "old", "it"]) : `new${"xyz"[below(3)]}${++serial}`);
    const added = Array.from({ length: kind === "delete" ? 0 : 1 + below(3) }, newWord).join(" ");
    const texts = tokens.map(({ text }) => text).toSpliced(first, end - first, ` ${added} `);
    return take(
      () => session.retype(key, texts.join("")),
      (pins) => shifted(pins, tokens[first].start, tokens[end]?.start ?? to, lettersIn(added)),
    );
  }
  async function pinAndAddTwin(place) {
    const { key, id, words, tokens } = place;
    await pinCell(place);
    const at = tokens.findIndex(({ start }) => start === words[id - 1].at);
    const added = ` ${tokens[at].text} and `;
    const texts = tokens.map(({ text }) => text).toSpliced(at, 0, added);
    const { start } = tokens[at];
    await take(
      () => session.retype(key, texts.join("")),
      (pins) => shifted(pins, start, start, lettersIn(added)),
    );
  }
  function travel(way, back) {
    if (history[way].length === 0) return expect(session.can(way)).toBe(false);
    history[back].push(truth);
    truth = history[way].pop();
    session.travel(way);
  }

  const moves = [
    ...[pinCell, pinCell, pinCell, pinHead, pinHead, retype, retype, retype, pinAndAddTwin],
    ({ key, id, words }) => {
      const cell = pick(["lemma", "upos", "deprel", "head"]);
      return change((draft) => steps.unpin(draft, key, id, cell), without(words[id - 1], cell), { isMeant: true });
    },
    ({ key }) => change((draft) => steps.setDone(draft, key, seed % 2 === 0), undefined, { isMeant: true }),
    ({ key, id, words }) => {
      const parts = words[id - 1].form.replace(/^./, "$& ");
      return change((draft) => steps.reshape(draft, key, (own) => splitWord(own, id, parts)));
    },
    ({ key, id }) => change((draft) => steps.reshape(draft, key, (own) => joinWords(own, id))),
    ({ key, id }) => change((draft) => steps.splitAt(draft, key, id)),
    ({ key }) => change((draft) => steps.joinWithNext(draft, key)),
    ({ key }) => change((draft) => steps.parseAfresh(draft, (entry) => entry.key === key)),
    ({ key, from, to }) =>
      session.draft.entries.length > 2 &&
      change(
        (draft) => removed(draft, key),
        (pins) => shifted(pins, from, to, 0),
      ),
    async () => {
      const found = await engine.read(session.draft.model, pick(TEXTS));
      await change((draft) => appended(draft, found));
    },
    () => {
      const model = pick([null, "en", "fr"]);
      return take(() => session.chooseModel(model), undefined, { model, order: 1 });
    },
    () => {
      const order = pick([1, 2]);
      return take(() => session.step((draft) => steps.reconsidered(draft, { order })), undefined, { order });
    },
    ...[() => travel("undo", "redo"), () => travel("undo", "redo"), () => travel("redo", "undo")],
    ...[() => answer(), () => answer(), () => answer(), () => finish()],
    function reload() {
      written = structuredClone(disk);
      ({ session, answer, finish } = start(savedIn(written).draft, confirm));
      [history, listings] = [{ undo: [], redo: [] }, QUERIES.map((query) => new Listing(query))];
    },
  ];

  function saveAndCheck() {
    const { draft } = session;
    const records = recordsOf({ draft, desk: EMPTY_DESK });
    for (const key of changedKeys(written, records))
      records.has(key) ? disk.set(key, structuredClone(records.get(key))) : disk.delete(key);
    written = records;
    expect({ pins: pinsOf(draft), model: draft.model, order: draft.order }).toEqual(truth);
    for (const listing of listings) {
      const keys = listing.listed(draft.entries).map(({ key }) => key);
      const fresh = searchAfresh(draft, listing.query);
      expect(listing.query.sorting === "text" ? keys : keys.sort()).toEqual(
        listing.query.sorting === "text" ? fresh : fresh.sort(),
      );
    }
    tally.pins += truth.pins.length;
  }

  saveAndCheck();
  for (let count = 0; count < 80; count++) {
    const at = below(session.draft.entries.length);
    const layout = layoutOf(session.draft)[at];
    await pick(moves)({ ...layout, key: session.draft.entries[at].key, id: 1 + below(layout.words.length) });
    saveAndCheck();
  }

  // Every tree is whole in the end, and one that nobody has touched is that of the model that the document names.
  const { entries, model, order } = await finish();
  saveAndCheck();
  for (const entry of entries) {
    const sentence = steps.sentenceIn(entry);
    checkTree(sentence);
    if (!entry.isRaw || /Fixed=|# done|fixed_boundaries/.test(entry.conllu)) continue;
    const [own] = parsers[model ?? entry.language]?.annotate([sentence], { order }) ?? [sentence];
    const cellsOf = ({ words }) => words.map(({ head, deprel, upos }) => [head, deprel, upos]);
    expect(cellsOf(sentence)).toEqual(cellsOf(own));
  }
  return tally;
}

test("no pin moves or goes unasked, and the list equals a fresh search", { timeout: 3_600_000 }, async () => {
  const total = { pins: 0, asked: 0 };
  for (let seed = 0; seed < Number(process.env.ROOTWARD_SEEDS ?? 6); seed++) {
    const { pins, asked } = await simulate(seed).catch((error) => {
      error.message = `With seed ${seed}: ${error.message}`;
      throw error;
    });
    [total.pins, total.asked] = [total.pins + pins, total.asked + asked];
  }
  expect([total.pins > 300, total.asked > 3]).toEqual([true, true]);
});
