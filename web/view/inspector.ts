// The panel that shows the selected word, and in which it is corrected.
import type { Sentence } from "../../src/document/sentence.ts";
import { COLUMNS } from "../../src/formats/further-columns.ts";
import { markup } from "../../src/render/markup.ts";
import { confidenceOf, percentage, shown } from "../../src/render/trees/layout.ts";
import { entityTypeOf } from "../../src/trees/entities.ts";
import { UNIVERSAL_RELATIONS, UNIVERSAL_TAGS } from "../../src/trees/inventory.ts";
import { correctCell } from "../model/corrections.ts";
import { type Draft, indexOfKey, joinWithNext, reshape, sentenceIn, splitAt } from "../model/draft.ts";
import { CELLS, type Cell, isPinned, textOf } from "../model/marks.ts";
import type { Place } from "../model/records.ts";
import { joinWords, splitWord } from "../model/reshaping.ts";
import { byId, isEnter, onActions, show } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { type Field, fill, isField } from "./fields.ts";

type Typed = Exclude<Cell, "head">;
const TYPED = CELLS.filter((cell) => cell !== "head");
const SUGGESTED: Partial<Record<Typed, readonly string[]>> = { upos: UNIVERSAL_TAGS, deprel: UNIVERSAL_RELATIONS };
/** The labels and tags of so many sentences are suggested along with UD's own. */
const SAMPLED_SENTENCES = 200;

/** Returns the function that draws the inspector. */
export function createInspector(editor: Editor): () => void {
  const panel = byId("inspector");
  const parts = byId<HTMLInputElement>("parts");
  const here = (): Place => editor.selected as Place;
  const typedIn = (cell: Typed): string | undefined =>
    editor.unconfirmedIn(here().key).find((own) => own.id === here().id && own.cell === cell)?.value;
  let drawnWord = "";

  function draw(): void {
    const entry = editor.entryAt(editor.selected?.key);
    const sentence = entry && sentenceIn(entry);
    const word = sentence?.words[here().id - 1];
    panel.hidden = !word;
    if (!entry || !word) {
      [editor.selected, editor.isChoosingHead] = [null, false];
      return;
    }
    const name = markup`<bdi lang="${entry.language}">${shown(word.form)}</bdi>`;
    const chance = entry.review?.error ? null : confidenceOf(word);
    const type = entityTypeOf(word);
    const facts = markup`<small class="wide">${type !== null && "· "}word ${word.id}${chance !== null && ` · arc ${percentage(chance)} sure`}</small>`;
    const entity = type !== null && markup`<small>entity ${shown(type)}</small> `;
    show(byId("word"), editor.isChoosingHead ? markup`Choose the head of ${name}` : markup`${name} ${entity}${facts}`);
    panel.classList.toggle("choosing", editor.isChoosingHead);
    const head = word.head ? `${shown(sentence.words[word.head - 1]?.form ?? "?")} (${word.head})` : "none";
    byId("head").textContent = word.head === 0 ? "root" : head;
    for (const cell of CELLS) byId(cell).classList.toggle("pinned", isPinned(word, cell));
    for (const cell of TYPED) {
      const field = byId<Field>(cell);
      // A browser suggests only what matches a field's text, so a field in focus is empty, with its value as placeholder.
      const isOffering = cell in SUGGESTED && document.activeElement === field;
      fill(field, typedIn(cell) ?? (isOffering ? "" : textOf(word, cell)));
      field.placeholder = cell in SUGGESTED ? textOf(word, cell) : "";
      field.classList.toggle("typed", typedIn(cell) !== undefined);
    }
    byId("pin").hidden = TYPED.every((cell) => typedIn(cell) === undefined);
    const identity = `${entry.key} ${word.id} ${word.form}`;
    if (identity !== drawnWord) fill(parts, word.form);
    drawnWord = identity;
  }

  /** The sentences are read as text, since parsing them would take as long as all the rest of a correction. */
  function knownValues(cell: Typed): string[] {
    const entries = SUGGESTED[cell] ? editor.session.draft.entries.slice(0, SAMPLED_SENTENCES) : [];
    const rows = entries.flatMap(({ conllu }) => conllu.match(/^\d.*/gm) ?? []);
    const used = rows.map((row) => row.split("\t")[COLUMNS.indexOf(cell.toUpperCase())]);
    return [...new Set([...(SUGGESTED[cell] ?? []), ...used])].filter((value) => value !== "_").sort();
  }

  /** A tag or a label may be typed without regard to capitals. */
  function meantBy(cell: Typed, typed: string): string {
    const alike = knownValues(cell).filter((known) => known.toLowerCase() === typed.trim().toLowerCase());
    return alike.includes(typed.trim()) ? typed : (alike[0] ?? typed);
  }

  /** Enter pins its own cell alone, since another may hold half a value. The button pins all that has been typed. */
  async function pin(entered?: Typed): Promise<void> {
    const place = here();
    const cells = entered ? [entered] : TYPED.filter((cell) => typedIn(cell) !== undefined);
    const withValue = (sentence: Sentence, cell: Typed): Sentence =>
      correctCell(sentence, place.id, cell, meantBy(cell, typedIn(cell) ?? textOf(sentence.words[place.id - 1], cell)));
    const focused = document.activeElement as HTMLElement;
    if (!(await editor.correct(place, (sentence) => cells.reduce(withValue, sentence)))) return focused.focus();
    for (const cell of cells) editor.type(place, cell, null);
  }

  for (const cell of TYPED) {
    const field = byId<Field>(cell);
    field.addEventListener("focus", () => {
      const options = knownValues(cell).map((value) => markup`<option value="${value}"></option>`);
      if (cell in SUGGESTED) show(byId(`${cell}-list`), markup`${options}`);
      draw();
    });
    field.addEventListener("blur", () => queueMicrotask(draw));
    field.addEventListener("input", (event) => {
      const { words } = sentenceIn(editor.entryAt(here().key) as { conllu: string });
      const isAsItWas = field.value === (cell in SUGGESTED ? "" : textOf(words[here().id - 1], cell));
      editor.type(here(), cell, isAsItWas ? null : field.value);
      const isSuggestion = !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
      if (cell in SUGGESTED && isSuggestion) void pin(cell);
    });
  }

  /** `count` sentences take part in the step, and `next` is the word that is selected after it. */
  async function reshapeBy(step: (draft: Draft, place: Place) => Draft, count = 1, next = here()): Promise<void> {
    const place = here();
    const isMade = await editor.step((draft) => {
      for (const { key } of draft.entries.slice(indexOfKey(draft, place.key)).slice(0, count))
        editor.checkConfirmed(key);
      return step(draft, place);
    });
    if (isMade) editor.select(next);
  }

  const reshapeWords = (change: (sentence: Sentence, id: number) => Sentence): Promise<void> =>
    reshapeBy((draft, { key, id }) => reshape(draft, key, (sentence) => change(sentence, id)));

  onActions(panel, {
    head: () => editor.select(here(), { isChoosingHead: true }),
    root: () => editor.attach(here(), 0),
    cancel: () => editor.select(here()),
    pin: () => pin(),
    close() {
      editor.elementAt(here())?.focus({ preventScroll: true });
      editor.select(null);
    },
    reshaping(button) {
      button.ariaExpanded = String(byId("reshaping").hidden);
      byId("reshaping").hidden = !byId("reshaping").hidden;
    },
    splitWord: () => reshapeWords((sentence, id) => splitWord(sentence, id, parts.value)),
    joinWords: () => reshapeWords(joinWords),
    splitSentence: () =>
      reshapeBy((draft, { key, id }) => splitAt(draft, key, id), 1, { key: editor.session.draft.nextKey, id: 1 }),
    joinSentences: () => reshapeBy((draft, { key }) => joinWithNext(draft, key), 2),
  });
  panel.addEventListener("keydown", (event) => {
    const cell = TYPED.find((own) => byId(own) === event.target);
    if (event.key === "Escape" && cell) editor.type(here(), cell, null);
    if (event.key === "Escape") editor.select(here());
    if (!isEnter(event) || !isField(event.target)) return;
    // The same key would otherwise go on to press the first button of a question.
    event.preventDefault();
    void (cell ? pin(cell) : byId("split").click());
  });
  return draw;
}
