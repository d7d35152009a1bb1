import type { Markup } from "../../src/render/markup.ts";

export const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

export const fragmentOf = ({ source }: Markup): DocumentFragment => new Range().createContextualFragment(source);

/** Makes a node's children like another's, in place, so that focus, scrolling and a click under way all survive. */
export function morph(node: Node, wanted: Node): void {
  const children = [...wanted.childNodes];
  while (node.childNodes.length > children.length) node.lastChild?.remove();
  for (const [at, child] of children.entries()) {
    const old = node.childNodes[at];
    if (!old) node.appendChild(child);
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old instanceof Element && child instanceof Element) {
      for (const name of old.getAttributeNames()) if (!child.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of child.attributes)
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      morph(old, child);
    } else if (old.nodeValue !== child.nodeValue) old.nodeValue = child.nodeValue;
  }
}

export const show = (element: Element, content: Markup): void => morph(element, fragmentOf(content));

/** Sets a property only if it differs, since a screen reader would read a status again, and a menu could close. */
export function update<Target, Name extends keyof Target>(target: Target, name: Name, value: Target[Name]): void {
  if (target[name] !== value) target[name] = value;
}

/** The second click of a double click may land on a button that the first one brought into view, so it does nothing. */
export const isSecondClick = ({ detail, pointerType }: PointerEvent): boolean => detail > 1 && pointerType !== "touch";

export function onActions(root: HTMLElement, actions: Record<string, (button: HTMLElement) => unknown>): void {
  root.addEventListener("click", (event) => {
    const button = (event.target as Element).closest<HTMLElement>("[data-action]");
    if (button && !isSecondClick(event)) actions[button.dataset.action as string]?.(button);
  });
}

/** Names a key in lower case. On a layout without Latin letters, a letter is named by its place. */
export const nameOfKey = ({ key, code }: KeyboardEvent): string =>
  (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();

/** The Enter that ends the composing of a character, as in Japanese, confirms nothing else. */
export const isEnter = ({ key, isComposing }: KeyboardEvent): boolean => key === "Enter" && !isComposing;

const SLICE_MS = 30;

/** Maps many items in slices, between which the page can answer. */
export async function mapSlowly<Item, Result>(items: Iterable<Item>, map: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  let deadline = performance.now() + SLICE_MS;
  for (const item of items) {
    results.push(map(item));
    if (performance.now() < deadline) continue;
    await new Promise((resolve) => setTimeout(resolve));
    deadline = performance.now() + SLICE_MS;
  }
  return results;
}

export function download(name: string, type: string, parts: string[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
