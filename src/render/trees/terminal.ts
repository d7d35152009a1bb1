// A tree for a terminal. It has a word on each line, so that no sentence is too long and no script runs the wrong way.
// Each head has one upright line, which joins it to all its dependents.
import stringWidth from "string-width";
import type { Sentence, Word } from "../../document/sentence.ts";
import { type EntitySpan, entitySpansIn } from "../../trees/entities.ts";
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

const STYLES = { bold: 1, dim: 2, inverse: 7, green: 32, yellow: 33, cyan: 36 };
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

/** A bracket runs down the words of an entity, and its first word has the type. */
function entityCell(spans: readonly EntitySpan[], row: number): string {
  const span = spans.find(({ first, end }) => first <= row && row < end);
  if (!span) return "";
  if (row > span.first) return row + 1 === span.end ? "╯" : "│";
  return `${row + 1 === span.end ? "─" : "╮"} ${span.type}`;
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
  const spans = entitySpansIn(sentence);
  const entities = column(({ id }) => entityCell(spans, id - 1));
  const lines = sentence.words.map((word, row) => {
    const chance = confidenceOf(word);
    const mark = marks?.get(word.id);
    const cells: [keyof typeof STYLES, string][] = [
      [mark === undefined ? "bold" : "inverse", forms[row]],
      ["cyan", deprels[row]],
      ["dim", tags[row]],
    ];
    if (spans.length > 0) cells.push(["green", entities[row]]);
    if (chance !== null) cells.push([chance < DOUBTFUL ? "yellow" : "dim", percentage(chance).padStart(4)]);
    if (mark !== undefined) cells.push(["bold", `◂ ${mark}`.trim()]);
    // A line ends with its last cell that shows anything, and without that cell's padding.
    const last = cells.findLastIndex(([, text]) => text.trim() !== "");
    const painted = cells
      .slice(0, last + 1)
      .map(([style, text], at) => paint(style, at < last ? text : text.trimEnd()));
    return `${paint("dim", arcs[row])} ${painted.join("  ")}\n`;
  });
  return `${captionOf(sentence)}\n${lines.join("")}\n`;
}
