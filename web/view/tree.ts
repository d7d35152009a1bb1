// A sentence's drawing, made fit to be edited.
import type { Word } from "../../src/document/sentence.ts";
import { element } from "../../src/render/markup.ts";
import { confidenceOf } from "../../src/render/trees/layout.ts";
import { type Picture, pictureOf, svgOf } from "../../src/render/trees/svg.ts";
import { lineage } from "../model/arcs.ts";
import type { Change } from "../model/changes.ts";
import { type Entry, sentenceIn } from "../model/draft.ts";
import { DONE, pinsOf, withoutConfidence } from "../model/marks.ts";
import { fragmentOf } from "./dom.ts";

export interface TreeLook {
  /** This is a scale, `fit`, or `auto`, which shrinks a tree only as long as its labels can be read. */
  zoom: string;
  /** This is the width at hand, in pixels. */
  room: number;
  selected: number | undefined;
  /** These are the words that the pattern names. */
  matched: readonly number[];
}

const SMALLEST_READABLE = 0.8;
/** A chance above this rounds to 100%, which would only crowd the drawing. */
const CERTAIN = 0.995;

/** Heads that no tree can have, as a file may hold, are left undrawn so that the rest can be seen and mended. */
export function drawingOf(entry: Entry): Picture {
  const sentence = sentenceIn(entry);
  // The parser's confidence means nothing in a language that is not its own.
  const showsChances = !entry.review?.error && !sentence.comments.includes(DONE);
  const words: Word[] = sentence.words.map((word) => ({
    ...(showsChances && (confidenceOf(word) ?? 1) < CERTAIN ? word : withoutConfidence(word)),
    head: null,
  }));
  for (const { id, head } of sentence.words) {
    if (head === null || head > words.length || lineage(words, head).includes(id)) continue;
    if (head > 0 || words.every((word) => word.head !== 0)) words[id - 1].head = head;
  }
  return pictureOf({ ...sentence, words });
}

const partOf = (cell: string): string => ({ head: "arc", deprel: "label", deps: "" })[cell] ?? "word";

export function treeOf(entry: Entry, look: TreeLook, changes: Change[], faulty: (number | undefined)[]): Element {
  const { zoom, room, selected, matched } = look;
  const [sentence, picture] = [sentenceIn(entry), drawingOf(entry)];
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
    const shows = (cell: string): boolean => part.classList.contains(partOf(cell));
    part.classList.toggle("pinned", pinsOf(word).some(shows));
    part.classList.toggle("changed", changes.find((own) => own.word.id === word.id)?.cells.some(shows) === true);
    part.classList.toggle("selected", word.id === selected);
    if (!part.matches(".word")) {
      part.setAttribute("aria-hidden", "true");
      continue;
    }
    part.classList.toggle("faulty", faulty.includes(word.id));
    part.classList.toggle("matched", matched.includes(word.id));
    // Tab reaches the tree once, and the arrow keys move within it.
    part.setAttribute("tabindex", word.id === (selected ?? matched[0] ?? 1) ? "0" : "-1");
    part.setAttribute("role", "button");
    const [x, y] = ["x", "y"].map((name) => Number(part.querySelector("text")?.getAttribute(name)));
    const half = Math.max(14, 5 * word.form.length + 4, 4.2 * (word.upos?.length ?? 0) + 4);
    const pad = element("svg", {}, element("rect", { x: x - half, y: y - 18, width: 2 * half, height: 42, rx: 6 }));
    part.querySelector("title")?.after(fragmentOf(pad).querySelector("rect") as Element);
  }
  return svg;
}
