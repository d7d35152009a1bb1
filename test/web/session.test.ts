// Random edits, reloads and interrupted parses, against a plain list of what the person has typed and corrected.
import { expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { Random } from "../../src/nn/random.ts";
import { correctCell, correctHead, removePin } from "../../web/model/corrections.ts";
import { edit, reconsidered, sentenceIn, setDone } from "../../web/model/draft.ts";
import { DONE, hasMark } from "../../web/model/marks.ts";
import { changedRecords, draftFrom, recordsOf } from "../../web/model/records.ts";
import { splitWord } from "../../web/model/reshaping.ts";
import { typed } from "../../web/model/typing.ts";
import { draftOf, pinsIn, start } from "./support.ts";

// There are few, so that most have twins, and no two are alike enough for one to be taken for an edit of another.
const SENTENCES = [
  "The ferry leaves at noon.",
  "We saw a man with a telescope.",
  "It rained all day.",
  "Nobody came back!",
];

const textOf = (rows) => rows.map(({ text, gap }) => text + gap).join("");

async function simulate(seed) {
  const random = new Random(seed);
  const below = (limit) => Math.floor(random.uniform() * limit);
  const pick = (items) => items[below(items.length)];
  let serial = 0;
  const newRow = () => ({ id: ++serial, text: pick(SENTENCES), gap: pick([" ", " ", "\n\n"]) });

  // `shown` are the rows that the entries stand for, which lag behind `rows` while typing waits for the parser.
  const rows = Array.from({ length: 8 }, newRow);
  let truth = { rows, shown: rows, pins: {}, done: {} };
  let [past, future] = [[], []];
  let { session, answer, finish } = start(await draftOf(textOf(rows)));
  const disk = new Map();
  let written = new Map();
  let checked = 0;

  function step(draft, change = () => {}) {
    if (draft === session.draft) return;
    past.push(structuredClone(truth));
    future = [];
    change();
    session.change(draft);
  }
  function type(at, removed, added, change?) {
    const { text } = session.draft;
    step(typed(session.draft, text.slice(0, at) + added + text.slice(at + removed), at + added.length), change);
  }
  const offsetOf = (index) => textOf(truth.rows.slice(0, index)).length;
  function onEntry(act) {
    const index = below(truth.shown.length);
    const entry = session.draft.entries[index];
    const { words } = sentenceIn(entry);
    const { id } = truth.shown[index];
    truth.pins[id] ??= {};
    try {
      act({ entry, words, word: 1 + below(words.length), row: id, pins: truth.pins[id] });
    } catch (error) {
      if (error.code !== "EDIT_REFUSED") throw error;
    }
  }
  const correctTag = () =>
    onEntry(({ entry, words, word, pins }) => {
      const [cell, value] = [pick(["lemma", "xpos"]), `mark${++serial}`];
      const next = edit(session.draft, entry.key, (own) => correctCell(own, word, cell, value));
      const name = `${word} ${cell}`;
      step(next, () => {
        // The mark that this one replaces may be that of a deleted twin, whose text has come back here.
        for (const own of Object.values(truth.pins)) if (own[name] === words[word - 1][cell]) delete own[name];
        pins[name] = value;
      });
    });
  function travel(from, to, direction) {
    if (from.length === 0) return;
    to.push(truth);
    truth = from.pop();
    session[direction]();
  }

  const moves = [
    correctTag,
    correctTag,
    () =>
      onEntry(({ entry, words, word, pins }) => {
        const head = below(words.length + 1);
        const next = edit(session.draft, entry.key, (own) => correctHead(own, word, head));
        step(next, () => Object.assign(pins, { [`${word} head`]: head }));
      }),
    () =>
      onEntry(({ entry, pins }) => {
        const name = pick(Object.keys(pins));
        if (!name) return;
        const [word, cell] = name.split(" ");
        step(
          edit(session.draft, entry.key, (own) => removePin(own, Number(word), cell)),
          () => delete pins[name],
        );
      }),
    () =>
      onEntry(({ entry, row }) =>
        step(setDone(session.draft, entry.key, true), () => Object.assign(truth.done, { [row]: true })),
      ),
    () =>
      // Splitting the final mark's neighbour moves no pinned word, as long as neither has a pin or is a pinned head.
      onEntry(({ entry, words, pins, row }) => {
        const { id, form } = words.at(-2);
        if (form.length < 2 || Object.keys(pins).length > 0 || pinsIn(entry).length > 0) return;
        const next = edit(session.draft, entry.key, (own) => splitWord(own, id, `${form[0]} ${form.slice(1)}`));
        step(next, () => delete truth.done[row]);
      }),
    function insertSentence() {
      const [index, row] = [below(truth.rows.length + 1), newRow()];
      type(offsetOf(index), 0, textOf([row]), () => {
        truth.rows = truth.rows.toSpliced(index, 0, row);
      });
    },
    function deleteSentence() {
      const index = below(truth.rows.length);
      if (truth.rows.length < 3) return;
      type(offsetOf(index), textOf([truth.rows[index]]).length, "", () => {
        truth.rows = truth.rows.toSpliced(index, 1);
      });
    },
    async function mistype() {
      const [at, slip] = [below(session.draft.text.length), pick(["x", " ", ". ", "\n\n", "'"])];
      const before = structuredClone(truth);
      const { text } = session.draft;
      session.change(typed(session.draft, text.slice(0, at) + slip + text.slice(at), at + slip.length));
      for (let count = below(4); count > 0; count--) await answer();
      if (below(4) === 0) reload();
      else [past, future] = [[...past, before], []];
      session.change(typed(session.draft, text, at), { continues: true });
      await answer();
      await answer();
    },
    () => step(reconsidered(session.draft, { order: pick([1, 2]), splitsAgain: below(2) === 0 })),
    () => travel(past, future, "undo"),
    () => travel(future, past, "redo"),
    () => answer(),
    () => answer(),
    reload,
  ];

  function save() {
    const records = recordsOf(session.draft);
    for (const [key, value] of changedRecords(written, records)) {
      if (value === undefined) disk.delete(key);
      else disk.set(key, structuredClone(value));
    }
    written = records;
  }
  function reload() {
    save();
    written = structuredClone(disk);
    ({ session, answer, finish } = start(draftFrom(written)));
    [past, future] = [[], []];
  }

  function check() {
    const { entries, aside, typing, text } = session.draft;
    expect(text).toBe(textOf(truth.rows));
    if (!typing) truth.shown = truth.rows;
    expect(entries.map(({ source }) => source)).toEqual(truth.shown.map((row) => row.text));
    const listed = (pins = {}) => Object.entries(pins).map(([name, value]) => `${name} ${value}`);
    for (const [at, { id }] of truth.shown.entries()) {
      expect(pinsIn(entries[at])).toEqual(expect.arrayContaining(listed(truth.pins[id])));
      if (truth.done[id]) expect(hasMark(entries[at].conllu, DONE)).toBe(true);
      checked += listed(truth.pins[id]).length;
    }
    // The marks are unique. None is ever copied to a twin, and those of deleted sentences are still somewhere.
    const marksIn = (own) => own.flatMap(pinsIn).flatMap((pin) => pin.match(/mark\d+/) ?? []);
    expect(new Set(marksIn(entries)).size).toBe(marksIn(entries).length);
    const everyMark = Object.values(truth.pins).flatMap((pins) => String(listed(pins)).match(/mark\d+/g) ?? []);
    expect(marksIn([...entries, ...aside])).toEqual(expect.arrayContaining(everyMark));
  }

  for (let count = 0; count < 60; count++) {
    await pick(moves)();
    save();
    check();
  }
  for (const entry of (await finish()).entries) {
    checkTree(sentenceIn(entry));
    expect(entry.review.error).toBeUndefined();
  }
  check();
  return checked;
}

test.each(Array.from({ length: Number(process.env.ROOTWARD_SEEDS ?? 20) }, (_, seed) => seed))(
  "no correction is lost, with seed %i",
  async (seed) => {
    expect(await simulate(seed)).toBeGreaterThan(0);
  },
);
