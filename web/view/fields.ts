// Gives each text field a history of its own. A browser keeps one for all of them, so that Ctrl+Z in one field would go
// on to undo what was typed in another.
import { nameOfKey } from "./dom.ts";

export type Field = HTMLInputElement | HTMLTextAreaElement;
type Direction = "undo" | "redo";

const MAX_STEPS = 100;
const histories = new WeakMap<Field, Record<Direction, [value: string, caret: number][]>>();

export const isField = (target: unknown): target is Field =>
  target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;

/** Keeps what a field holds as a step that Ctrl+Z returns to. */
export function remember(field: Field): void {
  const undo = histories.get(field)?.undo.slice(-MAX_STEPS) ?? [];
  histories.set(field, { undo: [...undo, [field.value, field.selectionEnd ?? 0]], redo: [] });
}

/** Gives a field a value that nobody typed, and with it an empty history. */
export function fill(field: Field, value: string): void {
  if (field.value === value) return;
  field.value = value;
  histories.delete(field);
}

function travel(field: Field, direction: Direction): void {
  const history = histories.get(field);
  const step = history?.[direction].pop();
  if (!history || !step) return;
  history[direction === "undo" ? "redo" : "undo"].push([field.value, field.selectionEnd ?? 0]);
  field.value = step[0];
  field.setSelectionRange(step[1], step[1]);
  field.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "historyUndo" }));
}

/** Outside a field, the keys undo and redo the document's steps. */
export function handleUndo(onDocument: (direction: Direction) => void): void {
  let latest = "";
  addEventListener("keydown", (event) => {
    const key = nameOfKey(event);
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
    event.preventDefault();
    const direction = key === "y" || event.shiftKey ? "redo" : "undo";
    if (isField(event.target)) travel(event.target, direction);
    else if (!document.querySelector("dialog[open]")) onDocument(direction);
  });
  addEventListener("beforeinput", (event) => {
    const [field, { inputType, data }] = [document.activeElement, event];
    if (inputType.startsWith("history")) event.preventDefault();
    if (!isField(field)) return;
    if (inputType.startsWith("history")) return travel(field, inputType === "historyUndo" ? "undo" : "redo");
    // The letters of a word are one step, and so is a run of deletions.
    const goesOn = inputType === latest && data !== " " && !/Paste|Drop/.test(inputType);
    if (!goesOn || field.selectionStart !== field.selectionEnd) remember(field);
  });
  addEventListener("input", (event) => (latest = (event as InputEvent).inputType));
  addEventListener("focusin", () => (latest = ""));
}
