// The page of sentences, and what the buttons of a card do.
import { textOfTokens } from "../../src/document/metadata.ts";
import { captionOf } from "../../src/render/trees/layout.ts";
import { adoptArcs } from "../model/corrections.ts";
import { type Entry, isParsers, parseAfresh, sentenceIn, setDone, unpin } from "../model/draft.ts";
import { type Cell, isPinned } from "../model/marks.ts";
import type { Place } from "../model/records.ts";
import { removed } from "../model/sentences.ts";
import { type CardLook, cardOf } from "./card.ts";
import { byId, isEnter, morph, onActions } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { isField } from "./fields.ts";

/** A card's padding and border take this many pixels, on its two sides together. */
const CARD_EDGES = 26;
/** So many cards are drawn in one task. The others follow in later ones, between which the page can answer. */
const DRAWN_AT_ONCE = 3;

export const keyOf = (element: Element): number => Number(element.closest("article")?.dataset.key);

/** Scrolls a tree sideways to the middle of its match, or to the first word of one that is wider than the window. */
function showMatch(card: HTMLElement): void {
  const [tree, ...words] = card.querySelectorAll(".tree, .matched");
  if (words.length === 0) return;
  const [middle, first, last] = [tree, words[0], words[words.length - 1]].map((part) => {
    const { left, right } = part.getBoundingClientRect();
    return (left + right) / 2;
  });
  tree.scrollBy((Math.abs(last - first) < tree.clientWidth - 100 ? (first + last) / 2 : first) - middle, 0);
}

/** Returns the function that draws the given sentences. */
export function createList(editor: Editor): (entries: Entry[]) => void {
  const { session } = editor;
  const list = byId("sentences");
  const cards = new Map<number, { element: HTMLElement; entry?: Entry; look?: CardLook }>();
  const withTables = new Set<number>();
  let room = list.clientWidth - CARD_EDGES;
  let catchUp: ReturnType<typeof setTimeout> | undefined;

  function draw(entries: Entry[]): void {
    const { selected, desk, listing } = editor;
    session.inView = entries.map(({ key }) => key);
    for (const [key, { element }] of cards) if (!session.inView.includes(key) && cards.delete(key)) element.remove();
    const toScroll: HTMLElement[] = [];
    let [hasMoved, drawings] = [false, 0];
    for (const [place, entry] of entries.entries()) {
      const { key } = entry;
      const look: CardLook = {
        number: session.draft.entries.indexOf(entry) + 1,
        zoom: desk.zoom,
        room,
        selected: selected?.key === key ? selected.id : undefined,
        matched: listing.matchedIn(entry) ?? [],
        isListed: listing.matchedIn(entry) !== null,
        hasTable: withTables.has(key),
        unconfirmed: editor.unconfirmedIn(key),
      };
      const card = cards.get(key) ?? { element: document.createElement("article") };
      const { element } = card;
      const differs = (...names: (keyof CardLook)[]): boolean =>
        names.some((name) => JSON.stringify(look[name]) !== JSON.stringify(card.look?.[name]));
      const isBehind = card.entry !== entry || differs(...(Object.keys(look) as (keyof CardLook)[]));
      if (isBehind && (drawings++ < DRAWN_AT_ONCE || look.selected)) {
        morph(element, cardOf(entry, look));
        if (look.selected) hasMoved = card.entry?.conllu !== entry.conllu || differs("zoom", "room");
        else if (differs("matched", "zoom", "room")) toScroll.push(element);
        cards.set(key, { element, entry, look });
      } else cards.set(key, card);
      element.dataset.key = String(key);
      element.ariaBusy = String(entry.stale !== undefined);
      if (list.children[place] !== element) list.insertBefore(element, list.children[place] ?? null);
    }
    toScroll.forEach(showMatch);
    if (hasMoved) editor.reveal();
    clearTimeout(catchUp);
    if (drawings > DRAWN_AT_ONCE) catchUp = setTimeout(editor.redraw);
  }

  const entryOf = (part: Element): Entry => editor.entryAt(keyOf(part)) as Entry;
  const textOf = (key: number): string => textOfTokens(sentenceIn(editor.entryAt(key) as Entry));
  const typedText = (key: number): string =>
    editor.unconfirmedIn(key).find(({ cell }) => cell === "text")?.value ?? textOf(key);
  const placeAt = (button: HTMLElement): Place => ({ key: keyOf(button), id: Number(button.dataset.id) });
  const cellAt = ({ dataset }: HTMLElement): Cell => dataset.cell as Cell;

  /** Opens a sentence's text to be edited, or with null closes it. */
  function edit(key: number, value: string | null): void {
    editor.type({ key, id: 0 }, "text", value);
    const focused = value === null ? '[data-action="edit"]' : "textarea";
    cards.get(key)?.element.querySelector<HTMLElement>(focused)?.focus();
  }

  function retype(key: number): Promise<boolean> {
    const typed = typedText(key);
    return editor.attempt(async () => {
      editor.checkConfirmed(key, "text");
      if (typed !== textOf(key) && !(await session.retype(key, typed))) return;
      editor.selected = null;
      edit(key, null);
    }, "Comparing the texts…");
  }

  onActions(list, {
    done(button) {
      const [key, isDone] = [keyOf(button), button.ariaPressed === "true"];
      return editor.attempt(() => {
        if (!isDone) editor.checkConfirmed(key);
        return session.step((draft) => setDone(draft, key, !isDone), { isMeant: true });
      });
    },
    table(button) {
      if (!withTables.delete(keyOf(button))) withTables.add(keyOf(button));
      editor.redraw();
    },
    edit: (button) => edit(keyOf(button), typedText(keyOf(button))),
    cancel: (button) => edit(keyOf(button), null),
    retype: (button) => retype(keyOf(button)),
    remove(button) {
      const entry = entryOf(button);
      const question = `Delete “${captionOf(sentenceIn(entry))}”?`;
      return editor.step((draft) => removed(draft, entry.key), { question });
    },
    afresh(button) {
      const key = keyOf(button);
      button.closest("header")?.querySelector<HTMLElement>('[data-action="done"]')?.focus();
      return editor.step((draft) => parseAfresh(draft, (entry) => entry.key === key));
    },
    visit(button) {
      editor.select(placeAt(button));
      if (button.closest(".typed")) byId(cellAt(button)).focus();
    },
    discard: (button) => editor.type(placeAt(button), cellAt(button), null),
    async unpin(button) {
      const [place, cell, entry] = [placeAt(button), cellAt(button), entryOf(button)];
      editor.select(place);
      const isMade = await editor.step((draft) => unpin(draft, place.key, place.id, cell), { isMeant: true });
      const given = sentenceIn({ conllu: entry.before ?? entry.conllu }).words[place.id - 1];
      const message = "The pin is gone. Its value stays, since the sentence had it when it was opened or marked done.";
      if (isMade && !isParsers(entry) && isPinned(given, cell)) editor.tell({ message });
    },
    adopt(button) {
      const { key, review } = entryOf(button);
      const arcs = review?.offers[Number(button.dataset.offer)].arcs ?? [];
      return editor.correct({ key, id: arcs[0].word }, (sentence) => adoptArcs(sentence, arcs));
    },
  });

  list.addEventListener("input", ({ target }) => edit(keyOf(target as Element), (target as HTMLTextAreaElement).value));
  list.addEventListener("keydown", (event) => {
    if (!(event.target instanceof HTMLTextAreaElement)) return;
    if (event.key === "Escape" && !event.isComposing) edit(keyOf(event.target), null);
    if (!isEnter(event)) return;
    event.preventDefault();
    void retype(keyOf(event.target));
  });

  // The room changes with the window, with the inspector, and with a phone's keyboard.
  const main = document.querySelector("main") as Element;
  new ResizeObserver(() => {
    room = list.clientWidth - CARD_EDGES;
    editor.redraw();
    editor.reveal();
    if (isField(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" });
  }).observe(main, { box: "border-box" });
  return draw;
}
