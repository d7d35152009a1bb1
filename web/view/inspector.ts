// The panel that shows the selected word, and in which it is corrected.
import { count } from "../../src/document/messages.ts";
import type { Sentence, Word } from "../../src/document/sentence.ts";
import { formatFeats } from "../../src/formats/feats.ts";
import { markup } from "../../src/render/markup.ts";
import { confidenceOf, percentage, shown } from "../../src/render/trees/layout.ts";
import { UNIVERSAL_RELATIONS, UNIVERSAL_TAGS } from "../../src/trees/inventory.ts";
import { correctCell } from "../model/corrections.ts";
import { type Draft, edit, joinWithNext, sentenceIn, splitAt } from "../model/draft.ts";
import { CELLS, type Cell, isPinned, pinsOf } from "../model/marks.ts";
import { joinWords, splitWord } from "../model/reshaping.ts";
import { byId, onActions, show } from "./dom.ts";
import type { Editor, Place } from "./editor.ts";
import { notify } from "./notices.ts";

type Typed = Exclude<Cell, "head">;
const TYPED = CELLS.filter((cell) => cell !== "head");
/** The labels and tags of so many sentences are suggested along with UD's own. */
const SAMPLED_SENTENCES = 200;

const textOf = (word: Word, cell: Typed): string =>
  cell === "feats" ? formatFeats(word.feats).replace(/^_$/, "") : (word[cell] ?? "");

/** A tag or label may be typed without regard to capitals, and if none is typed, the present one is meant. */
function meantIn({ value, list, placeholder }: HTMLInputElement): string {
  if (!list) return value;
  const typed = value.trim() || placeholder;
  const known = [...list.options].map((option) => option.value);
  return known.includes(typed) ? typed : (known.find((own) => own.toLowerCase() === typed.toLowerCase()) ?? typed);
}

const countPins = (sentences: Sentence[]): number => sentences.flatMap(({ words }) => words.flatMap(pinsOf)).length;

/** Returns the function that draws the inspector. */
export function createInspector(editor: Editor): () => void {
  const panel = byId("inspector");
  const parts = byId<HTMLInputElement>("parts");
  const fieldOf = (cell: Typed): HTMLInputElement => byId(cell);
  const here = (): Place => editor.selected as Place;
  /** The field that has been typed in and not yet committed, which no drawing may overwrite. */
  let pending: Typed | null = null;
  let drawnWord = "";

  function draw(): void {
    const sentence = editor.selected && editor.sentenceAt(editor.selected.key);
    const word = sentence?.words[here().id - 1];
    panel.hidden = !word;
    if (!word) [editor.selected, editor.isChoosingHead, pending] = [null, false, null];
    else {
      const head = word.head ? `${shown(sentence.words[word.head - 1]?.form ?? "?")} (${word.head})` : "none";
      const chance = confidenceOf(word);
      show(
        byId("word"),
        editor.isChoosingHead
          ? markup`Choose the head of <bdi>${shown(word.form)}</bdi>`
          : markup`<bdi>${shown(word.form)}</bdi> <small>word ${word.id}${chance !== null && ` · arc ${percentage(chance)} sure`}</small>`,
      );
      panel.classList.toggle("choosing", editor.isChoosingHead);
      byId("head").textContent = word.head === 0 ? "root" : head;
      for (const cell of CELLS) byId(cell).classList.toggle("pinned", isPinned(word, cell));
      for (const cell of TYPED) {
        const field = fieldOf(cell);
        if (cell !== pending && field.value !== textOf(word, cell)) field.value = textOf(word, cell);
        field.placeholder = field.list ? textOf(word, cell) : "";
      }
      const identity = `${here().key} ${word.id} ${word.form}`;
      if (identity !== drawnWord) parts.value = word.form;
      drawnWord = identity;
    }
    document.documentElement.style.setProperty("--inspector", `${word ? panel.offsetHeight : 0}px`);
  }

  function commit(cell: Typed): boolean {
    const { key, id } = here();
    pending = null;
    const isMade = editor.correct(key, (own) => correctCell(own, id, cell, meantIn(fieldOf(cell))));
    if (!isMade) pending = cell;
    return isMade;
  }

  function commitPending(): void {
    if (pending && editor.selected && (fieldOf(pending).value !== "" || !fieldOf(pending).list)) commit(pending);
  }
  // Leaving the page is leaving the field too, though the browser does not say so.
  addEventListener("beforeunload", commitPending);

  function suggest(cell: Typed, list: HTMLDataListElement): void {
    const own = editor.session.draft.entries
      .slice(0, SAMPLED_SENTENCES)
      .flatMap((entry) => sentenceIn(entry).words.map((word) => textOf(word, cell)));
    const values = new Set([...(cell === "upos" ? UNIVERSAL_TAGS : UNIVERSAL_RELATIONS), ...own.filter(Boolean)]);
    show(list, markup`${[...values].sort().map((value) => markup`<option value="${value}"></option>`)}`);
  }

  for (const cell of TYPED) {
    const field = fieldOf(cell);
    field.addEventListener("focus", () => {
      if (!field.list) return;
      suggest(cell, field.list);
      // A browser suggests only what matches the field's text, so that steps back to be the placeholder.
      [field.value, pending] = ["", cell];
    });
    field.addEventListener("input", (event) => {
      pending = cell;
      const isSuggestion = !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
      if (field.list && isSuggestion) commit(cell);
    });
    field.addEventListener("blur", () => {
      // Going to another window is no decision about what has been typed so far.
      if (document.activeElement === field) return;
      if (pending === cell) commitPending();
      pending = null;
      draw();
    });
    field.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing && commit(cell)) editor.select(here());
    });
  }

  /** Some pins cannot outlive a split or a join, and their loss is never silent. */
  function reshape(
    step: (draft: Draft, place: Place) => Draft,
    next: (place: Place) => Place = (place) => place,
  ): void {
    const [place, before] = [here(), editor.session.draft];
    if (!editor.change((draft) => step(draft, place))) return;
    const after = editor.session.draft;
    const pinsOnlyIn = (own: Draft, other: Draft): number => {
      const shared = new Set(other.entries);
      return countPins(own.entries.filter((entry) => !shared.has(entry)).map(sentenceIn));
    };
    const lost = pinsOnlyIn(before, after) - pinsOnlyIn(after, before);
    const message = `${count(lost, "pin")} could not hold in the new shape. Undo takes the step back.`;
    if (lost > 0) notify(message, { topic: "pins", isFault: false });
    editor.before = null;
    editor.select(next(place));
  }

  const splitTyped = (): void =>
    reshape((draft, { key, id }) => edit(draft, key, (own) => splitWord(own, id, parts.value)));
  parts.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && splitTyped());

  onActions(panel, {
    head: () => editor.select(here(), { isChoosingHead: true }),
    root: () => editor.attach(here(), 0),
    cancel: () => editor.select(here()),
    close() {
      editor.elementAt(here())?.focus({ preventScroll: true });
      editor.select(null);
    },
    reshaping(button) {
      button.ariaExpanded = String(byId("reshaping").hidden);
      byId("reshaping").hidden = !byId("reshaping").hidden;
      draw();
      editor.reveal();
    },
    splitWord: splitTyped,
    joinWords: () => reshape((draft, { key, id }) => edit(draft, key, (own) => joinWords(own, id))),
    splitSentence: () =>
      reshape(
        (draft, { key, id }) => splitAt(draft, key, id),
        () => ({ key: editor.session.draft.nextKey - 1, id: 1 }),
      ),
    joinSentences: () => reshape((draft, { key }) => joinWithNext(draft, key)),
  });
  panel.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    pending = null;
    editor.select(here());
  });
  return draw;
}
