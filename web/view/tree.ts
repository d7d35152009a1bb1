// A sentence's drawing, made fit to be edited.
import type { Sentence, Word } from "../../src/document/sentence.ts";
import { element } from "../../src/render/markup.ts";
import { confidenceOf } from "../../src/render/trees/layout.ts";
import { type Picture, pictureOf, svgOf } from "../../src/render/trees/svg.ts";
import { lineage } from "../model/arcs.ts";
import { DONE, isPinned, pinsOf, withoutConfidence } from "../model/marks.ts";
import { fragmentOf } from "./dom.ts";

/** `auto` shrinks a tree only as long as its labels can be read. A number is a scale. */
export type Zoom = "auto" | "fit" | `${number}`;

export interface TreeLook {
  zoom: Zoom;
  /** The width at hand, in pixels. */
  room: number;
  selected: number | undefined;
  changed: readonly number[];
  faulty: readonly (number | undefined)[];
}

const SMALLEST_READABLE = 0.8;
/** This rounds to 100%, which would only crowd the drawing. */
const CERTAIN = 0.995;

/** Heads that no tree can have, as a file may hold, are left undrawn so that the rest can be seen and mended. */
export function drawingOf(sentence: Sentence): Picture {
  const words: Word[] = sentence.words.map((word) => ({
    ...(sentence.comments.includes(DONE) || (confidenceOf(word) ?? 1) >= CERTAIN ? withoutConfidence(word) : word),
    head: null,
  }));
  for (const { id, head } of sentence.words) {
    if (head === null || head > words.length || lineage(words, head).includes(id)) continue;
    if (head > 0 || words.every((word) => word.head !== 0)) words[id - 1].head = head;
  }
  return pictureOf({ ...sentence, words });
}

export function treeOf(sentence: Sentence, { zoom, room, selected, changed, faulty }: TreeLook): Element {
  const picture = drawingOf(sentence);
  const svg = fragmentOf(svgOf([picture])).firstElementChild as Element;
  const fitting = Math.min(1, room / picture.width);
  const scale = zoom === "fit" ? fitting : zoom === "auto" ? Math.max(fitting, SMALLEST_READABLE) : Number(zoom);
  for (const side of ["width", "height"] as const) svg.setAttribute(side, String(Math.floor(scale * picture[side])));
  svg.setAttribute("role", "group");
  svg.setAttribute("aria-label", "Tree");
  svg.querySelector("title")?.remove();

  // Arcs come and go, so the words stand first. Then a redrawing never turns the word in focus into another.
  svg.querySelector("g")?.prepend(...svg.querySelectorAll(".word"));

  for (const part of svg.querySelectorAll<SVGElement>("[data-word]")) {
    const word = sentence.words[Number(part.dataset.word) - 1];
    const isWord = part.matches(".word");
    const pins = {
      word: pinsOf(word).some((cell) => cell !== "head" && cell !== "deprel"),
      arc: isPinned(word, "head"),
    };
    part.classList.toggle("pinned", isWord ? pins.word : part.matches(".arc") ? pins.arc : isPinned(word, "deprel"));
    part.classList.toggle("changed", !isWord && changed.includes(word.id));
    part.classList.toggle("faulty", isWord && faulty.includes(word.id));
    part.classList.toggle("selected", word.id === selected);
    if (!isWord) {
      part.setAttribute("aria-hidden", "true");
      continue;
    }
    // Tab reaches the tree once, and the arrow keys move within it.
    part.setAttribute("tabindex", word.id === (selected ?? 1) ? "0" : "-1");
    part.setAttribute("role", "button");
    const [x, y] = ["x", "y"].map((name) => Number(part.querySelector("text")?.getAttribute(name)));
    const half = Math.max(14, 5 * word.form.length + 4, 4.2 * (word.upos?.length ?? 0) + 4);
    const pad = element("svg", {}, element("rect", { x: x - half, y: y - 18, width: 2 * half, height: 42, rx: 6 }));
    part.querySelector("title")?.after(fragmentOf(pad).querySelector("rect") as Element);
  }
  return svg;
}
