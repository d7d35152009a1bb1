// What the mouse, a finger and the keys do in a tree.

import type { Place } from "../model/records.ts";
import { byId, isSecondClick, nameOfKey } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { isField } from "./fields.ts";
import { keyOf } from "./list.ts";

/** These keys lead from a word to a field of the inspector. */
const FIELD_KEYS = new Map(
  Object.entries({ enter: "head", " ": "head", l: "deprel", t: "upos", x: "xpos", f: "feats", m: "lemma" }),
);
/** A mouse that moves fewer pixels than this has clicked, not dragged. */
const MIN_DRAG = 12;

function placeOf(target: EventTarget | null, part = ".word"): Place | null {
  const element = target instanceof Element && target.closest<SVGElement>(part);
  return element ? { key: keyOf(element), id: Number(element.dataset.word) } : null;
}

export function handleGestures(editor: Editor): void {
  const list = byId("sentences");

  function choose(place: Place): void {
    const { selected, isChoosingHead } = editor;
    if (!isChoosingHead || selected?.key !== place.key || selected.id === place.id) editor.select(place);
    else editor.attach(selected, place.id);
  }

  list.addEventListener("click", (event) => {
    const [word, arc] = [placeOf(event.target), placeOf(event.target, ".label, .arc")];
    if (isSecondClick(event)) return;
    if (word) choose(word);
    else if (arc) editor.select(arc);
  });

  // A finger that drags is scrolling, so only a mouse can drag a word onto its head. Nothing is selected until the
  // drop, since the inspector would open and move the tree from under the pointer.
  let drag: { place: Place; x: number } | null = null;
  list.addEventListener("pointerdown", ({ target, pointerType, button, clientX }) => {
    const place = placeOf(target);
    drag = place && pointerType === "mouse" && button === 0 ? { place, x: clientX } : null;
  });
  addEventListener("pointerup", ({ target, clientX }) => {
    const [from, onto] = [drag, placeOf(target)];
    drag = null;
    if (!from || Math.abs(clientX - from.x) < MIN_DRAG) return;
    if (onto?.key === from.place.key && onto.id !== from.place.id) return editor.attach(from.place, onto.id);
    editor.select(from.place);
    if (onto && onto.key !== from.place.key)
      editor.tell({ message: "A head must be in the word's own sentence. Join the sentences first.", isFault: true });
  });

  list.addEventListener("keyup", ({ target, key }) => {
    const place = placeOf(target);
    if (key === "Tab" && place) editor.select(place);
  });
  list.addEventListener("keydown", (event) => {
    const [place, card] = [placeOf(event.target), (event.target as Element).closest("article")];
    if (!place || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = nameOfKey(event);
    const forwards = (event.target as Element).closest("[dir=rtl]") ? -1 : 1;
    const sideways = { arrowleft: -forwards, arrowright: forwards }[key];
    const vertical = { arrowup: -1, arrowdown: 1 }[key];
    const [button, field] = [{ d: "done", e: "edit" }[key], FIELD_KEYS.get(key)];
    const { selected, isChoosingHead } = editor;
    if (sideways) {
      const neighbour = { ...place, id: place.id + sideways };
      if (isChoosingHead) editor.elementAt(neighbour)?.focus();
      else if (editor.elementAt(neighbour)) editor.select(neighbour);
    } else if (vertical) {
      const listed = editor.listed();
      const neighbour = listed[listed.findIndex((entry) => entry.key === place.key) + vertical];
      if (neighbour) editor.select({ key: neighbour.key, id: editor.listing.matchedIn(neighbour)?.[0] ?? 1 });
    } else if (key === "escape") editor.select(isChoosingHead ? selected : null);
    else if (isChoosingHead && selected && key === "r") editor.attach(selected, 0);
    else if (isChoosingHead && field === "head") choose(place);
    else if (key === "h") editor.select(place, { isChoosingHead: true });
    else if (button) card?.querySelector<HTMLElement>(`[data-action="${button}"]`)?.click();
    else if (field) {
      editor.select(place);
      const element = byId(field);
      element.focus();
      if (isField(element)) element.select();
    } else return;
    event.preventDefault();
  });
}
