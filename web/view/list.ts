// The page of sentences, and what the mouse, a finger and the keys do in it.
import { adoptArcs, removePin } from "../model/corrections.ts";
import { type Entry, indexOfKey, parseAfresh, setDone } from "../model/draft.ts";
import { type Cell, DONE, hasMark } from "../model/marks.ts";
import { type CardLook, cardOf } from "./card.ts";
import { byId, morph, onActions } from "./dom.ts";
import type { Editor, Place } from "./editor.ts";
import type { Finder } from "./finder.ts";
import { notify } from "./notices.ts";
import type { Zoom } from "./tree.ts";

/** The keys that lead from a word to a field of the inspector. */
const FIELD_KEYS: Record<string, string> = {
  enter: "head",
  " ": "head",
  l: "deprel",
  t: "upos",
  f: "feats",
  m: "lemma",
};
/** The other cards follow in later tasks, between which the page can answer. */
const DRAWN_AT_ONCE = 3;
/** A card's padding and border, on both sides. */
const CARD_EDGES = 26;
/** A mouse that moves fewer pixels than this has clicked, not dragged. */
const MIN_DRAG = 12;

const keyOf = (element: Element): number => Number(element.closest("article")?.dataset.key);

function placeOf(target: EventTarget | null, part = ".word"): Place | null {
  const element = (target as Element | null)?.closest<SVGElement>(part);
  return element ? { key: keyOf(element), id: Number(element.dataset.word) } : null;
}

/** Returns the function that draws the list. */
export function createList(editor: Editor, finder: Finder): () => void {
  const { session } = editor;
  const list = byId("sentences");
  const zoom = byId<HTMLSelectElement>("zoom");
  const cards = new Map<number, { element: HTMLElement; entry?: Entry; look?: string }>();
  const withTables = new Set<number>();
  let room = list.clientWidth - CARD_EDGES;
  /** How many cards have called for drawing in this task, in which the list may be drawn several times. */
  let drawings = 0;

  function mayDraw(): boolean {
    if (drawings === 0) setTimeout(catchUp);
    return drawings++ < DRAWN_AT_ONCE;
  }

  function catchUp(): void {
    const isBehind = drawings > DRAWN_AT_ONCE;
    drawings = 0;
    if (isBehind) draw();
  }

  function draw(): void {
    const keys = finder.page();
    session.inView = keys;
    for (const [key, { element }] of cards) if (!keys.includes(key) && cards.delete(key)) element.remove();
    for (const [place, key] of keys.entries()) {
      const at = indexOfKey(session.draft, key);
      const entry = session.draft.entries[at];
      const look: CardLook = {
        number: at + 1,
        zoom: zoom.value as Zoom,
        room,
        selected: editor.selected?.key === key ? editor.selected.id : undefined,
        hasTable: withTables.has(key),
        before: editor.before?.key === key ? editor.before.conllu : undefined,
        matched: finder.matchedIn(entry),
      };
      const card = cards.get(key) ?? { element: document.createElement("article") };
      const { element } = card;
      cards.set(key, card);
      if (card.entry !== entry || card.look !== JSON.stringify(look)) {
        if (mayDraw() || look.selected !== undefined) {
          morph(element, cardOf(entry, look));
          Object.assign(card, { entry, look: JSON.stringify(look) });
        }
      }
      element.dataset.key = String(key);
      element.ariaBusy = String(entry.stale !== undefined || card.entry !== entry);
      element.classList.toggle("done", hasMark(entry.conllu, DONE));
      element.classList.toggle("choosing", editor.isChoosingHead && look.selected !== undefined);
      if (list.children[place] !== element) list.insertBefore(element, list.children[place] ?? null);
    }
  }

  const entryAt = (key: number): Entry => session.draft.entries[indexOfKey(session.draft, key)];
  const toggleDone = (key: number): boolean =>
    editor.change((draft) => setDone(draft, key, !hasMark(entryAt(key).conllu, DONE)));

  function choose(place: Place): void {
    const { selected, isChoosingHead } = editor;
    if (!isChoosingHead || selected?.key !== place.key || selected.id === place.id) editor.select(place);
    else editor.attach(selected, place.id);
  }

  /** A button that an edit removes hands the focus to its sentence. */
  const editing =
    (action: (key: number, data: DOMStringMap) => unknown) =>
    (button: HTMLElement): void => {
      const key = keyOf(button);
      action(key, button.dataset);
      if (!button.isConnected)
        byId("sentences")
          .querySelector<HTMLElement>(`[data-key="${key}"] [data-action="done"]`)
          ?.focus({ preventScroll: true });
    };

  onActions(list, {
    done: (button) => toggleDone(keyOf(button)),
    table(button) {
      if (!withTables.delete(keyOf(button))) withTables.add(keyOf(button));
      draw();
    },
    afresh: editing((key) => {
      editor.before = entryAt(key);
      editor.change((draft) => parseAfresh(draft, (entry) => entry.key === key));
    }),
    unpin: editing((key, { id, cell }) => editor.correct(key, (own) => removePin(own, Number(id), cell as Cell))),
    adopt: editing((key, { offer }) => {
      const arcs = entryAt(key).review?.offers[Number(offer)].arcs ?? [];
      editor.correct(key, (own) => adoptArcs(own, arcs));
    }),
  });

  list.addEventListener("click", ({ target, detail }) => {
    const [word, arc] = [placeOf(target), placeOf(target, ".label, .arc")];
    if (detail > 1) return;
    if (word) choose(word);
    else if (arc) editor.select(arc);
  });

  // A finger that drags is scrolling, so only a mouse can drag a word onto its head.
  let drag: { place: Place; x: number } | null = null;
  list.addEventListener("pointerdown", ({ target, pointerType, button, clientX }) => {
    const place = placeOf(target);
    drag = place && pointerType === "mouse" && button === 0 ? { place, x: clientX } : null;
  });
  list.addEventListener("pointermove", ({ clientX }) => {
    if (drag && !editor.isChoosingHead && Math.abs(clientX - drag.x) >= MIN_DRAG)
      editor.select(drag.place, { isChoosingHead: true });
  });
  addEventListener("pointerup", ({ target, clientX }) => {
    const [from, onto] = [drag, target instanceof Element ? placeOf(target) : null];
    drag = null;
    if (!from || Math.abs(clientX - from.x) < MIN_DRAG) return;
    if (onto?.key === from.place.key && onto.id !== from.place.id) return editor.attach(from.place, onto.id);
    if (onto && onto.key !== from.place.key)
      notify("A head must be in the word's own sentence. Join the sentences first.", { topic: "refusal" });
    editor.select(from.place);
  });

  list.addEventListener("keyup", ({ target, key }) => {
    const place = placeOf(target);
    if (key === "Tab" && place) editor.select(place);
  });
  list.addEventListener("keydown", (event) => {
    const place = placeOf(event.target);
    if (!place || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const forwards = (event.target as Element).closest("[dir=rtl]") ? -1 : 1;
    const sideways = { arrowleft: -forwards, arrowright: forwards }[key];
    const vertical = { arrowup: -1, arrowdown: 1 }[key];
    const { selected, isChoosingHead } = editor;
    if (sideways) {
      const neighbour = { ...place, id: place.id + sideways };
      if (isChoosingHead) editor.elementAt(neighbour)?.focus();
      else if (editor.elementAt(neighbour)) editor.select(neighbour);
    } else if (vertical) {
      const neighbour = finder.turnTo(place.key, vertical);
      if (neighbour !== undefined) editor.select({ key: neighbour, id: 1 });
    } else if (key === "escape") editor.select(isChoosingHead ? selected : null);
    else if (isChoosingHead && selected && key === "r") editor.attach(selected, 0);
    else if (isChoosingHead && FIELD_KEYS[key] === "head") choose(place);
    else if (key === "h") editor.select(place, { isChoosingHead: true });
    else if (key === "d") toggleDone(place.key);
    else if (Object.hasOwn(FIELD_KEYS, key)) {
      editor.select(place);
      byId(FIELD_KEYS[key]).focus();
    } else return;
    event.preventDefault();
  });

  zoom.addEventListener("change", draw);
  addEventListener("resize", () => {
    room = list.clientWidth - CARD_EDGES;
    draw();
  });
  return draw;
}
