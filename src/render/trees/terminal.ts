// A tree for a terminal. It has a word on each line, so that no sentence is too long and no script runs the wrong way.
// Each head has one upright line, which joins it to all its dependents.
import stringWidth from "string-width";
import type { Sentence, Word } from "../../document/sentence.ts";
import { ancestorsOf } from "../../trees/walks.ts";
import {
  type Arc,
  arcsOf,
  captionOf,
  confidenceOf,
  DOUBTFUL,
  isolated,
  type Marks,
  percentage,
  shown,
} from "./layout.ts";

const STYLES = { bold: 1, dim: 2, inverse: 7, yellow: 33, cyan: 36 };
/** Words are padded to at most this width, so that one long word does not push the columns of every line away. */
const MAX_PADDED_WIDTH = 30;

interface Upright {
  top: number;
  bottom: number;
  /** The upright's column, counted leftwards from the words and from 1. */
  level: number;
}

/** The upright of each head, by id. It stands to the left of those of its dependents, so that arrows point right. */
function uprightsOf(sentence: Sentence, arcs: readonly Arc[]): Map<number, Upright> {
  const uprights = new Map<number, Upright>();
  const heads = [...new Set(arcs.map(({ head }) => head))].map((id) => ({
    id,
    depth: ancestorsOf(sentence, id).length,
  }));
  for (const { id } of heads.sort((a, b) => b.depth - a.depth)) {
    const dependents = arcs.filter(({ head }) => head === id).map(({ word }) => word.id);
    const [top, bottom] = [Math.min(id, dependents[0]), Math.max(id, dependents[dependents.length - 1])];
    const beside = [...uprights.values()].filter((other) => other.top <= bottom && top <= other.bottom);
    uprights.set(id, { top, bottom, level: 1 + beside.reduce((most, { level }) => Math.max(most, level), 0) });
  }
  return uprights;
}

function arcLines(sentence: Sentence): string[] {
  const uprights = uprightsOf(sentence, arcsOf(sentence));
  const width = 3 * (1 + [...uprights.values()].reduce((most, { level }) => Math.max(most, level), 0));
  const columnOf = ({ level }: Upright): number => width - 3 * level;
  return sentence.words.map(({ id, head }) => {
    const cells = new Array<string>(width).fill(" ");
    const [own, above] = [uprights.get(id), uprights.get(head ?? 0)];
    if (own) cells.fill("─", columnOf(own));
    if (head !== null) {
      const tip = (own ? columnOf(own) : width) - 1;
      cells.fill("─", above ? columnOf(above) : 0, tip)[tip] = "▸";
    }
    for (const upright of uprights.values()) {
      if (id < upright.top || id > upright.bottom) continue;
      const [first, last, between] = upright === own ? "┬┴┼" : upright === above ? "╭╰├" : "│││";
      cells[columnOf(upright)] = id === upright.top ? first : id === upright.bottom ? last : between;
    }
    return cells.join("");
  });
}

function padded(cells: readonly string[]): string[] {
  const widths = cells.map((cell) => stringWidth(cell));
  const width = Math.min(
    MAX_PADDED_WIDTH,
    widths.reduce((a, b) => Math.max(a, b), 0),
  );
  return cells.map((cell, row) => isolated(cell) + " ".repeat(Math.max(0, width - widths[row])));
}

export function drawInTerminal(sentence: Sentence, colour: boolean, marks?: Marks): string {
  const paint = (style: keyof typeof STYLES, text: string): string =>
    colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  const column = (cell: (word: Word) => string | null): string[] =>
    padded(sentence.words.map((word) => shown(cell(word) ?? "_")));
  const arcs = arcLines(sentence);
  const [forms, deprels, tags] = [
    column(({ form }) => form),
    column(({ deprel }) => deprel),
    column(({ upos }) => upos),
  ];
  const lines = sentence.words.map((word, row) => {
    const chance = confidenceOf(word);
    const mark = marks?.get(word.id);
    const cells = [
      paint(mark === undefined ? "bold" : "inverse", forms[row]),
      paint("cyan", deprels[row]),
      paint("dim", chance === null && mark === undefined ? tags[row].trimEnd() : tags[row]),
    ];
    if (chance !== null) cells.push(paint(chance < DOUBTFUL ? "yellow" : "dim", percentage(chance).padStart(4)));
    if (mark !== undefined) cells.push(paint("bold", `◂ ${mark}`.trim()));
    return `${paint("dim", arcs[row])} ${cells.join("  ")}\n`;
  });
  return `${captionOf(sentence)}\n${lines.join("")}\n`;
}
