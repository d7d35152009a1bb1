// A tree in SVG, with arcs above the words. The picture grows with the sentence, so its text never shrinks.
import stringWidth from "string-width";
import type { Sentence, Word } from "../../document/sentence.ts";
import { formatFeats } from "../../formats/feats.ts";
import { type EntitySpan, entitySpansIn } from "../../trees/entities.ts";
import { element, type Markup, markup } from "../markup.ts";
import {
  type Arc,
  arcsOf,
  captionOf,
  confidenceOf,
  DOUBTFUL,
  type Marks,
  percentage,
  runsRightToLeft,
  shown,
} from "./layout.ts";

const FONT_SIZE = { form: 16, small: 11.5 };
const [MARGIN, WORD_GAP, LEVEL_HEIGHT, FOOT_GAP, CORNER, TEXT_HEIGHT] = [14, 18, 27, 6, 7, 42];
const [NOTE_HEIGHT, ENTITY_HEIGHT] = [14, 20];
const INK = {
  form: "#1c2430",
  arc: "#7b8794",
  label: "#0b5cad",
  tag: "#5b6673",
  doubt: "#b45309",
  mark: "#fde68a",
};
const PAPER = "#fff";
const IN_THE_DARK = {
  [INK.form]: "#e6eaf0",
  [INK.arc]: "#8793a1",
  [INK.label]: "#85b9f5",
  [INK.tag]: "#a3aebb",
  [INK.doubt]: "#f2a65a",
  [INK.mark]: "#66530f",
  [PAPER]: "#1b222c",
};

/** A picture's attributes hold its light colours. This CSS replaces them on a dark page, and yields to any other rule. */
export const DARK_PICTURES = `@media screen and (prefers-color-scheme: dark) {\n${Object.entries(IN_THE_DARK)
  .flatMap(([light, dark]) => ["fill", "color"].map((name) => `:where([${name}="${light}"]) { ${name}: ${dark} }\n`))
  .join("")}}`;

export interface Picture {
  width: number;
  height: number;
  content: Markup;
}

/** Overestimates the width of a text, since there is no font to measure it with. */
function widthOf(text: string, size: number): number {
  const broad = text.match(/[\p{Lu}mw%@\p{sc=Cyrillic}]/gu)?.length ?? 0;
  return size * (0.58 * stringWidth(text) + 0.18 * broad);
}

function labelOf(word: Word): string {
  const chance = confidenceOf(word);
  return shown(word.deprel ?? "_") + (chance === null ? "" : ` ${percentage(chance)}`);
}

function describe(word: Word): string {
  const chance = confidenceOf(word);
  const facts = [
    [word.lemma, word.upos, word.xpos].filter(Boolean).join("  "),
    formatFeats(word.feats).replaceAll("|", "  "),
    word.head === null ? "" : `${word.deprel ?? "dependent"} of word ${word.head}`,
    chance === null ? "" : `confidence ${percentage(chance)}`,
  ];
  return [`${word.id}  ${word.form}`, ...facts.filter((fact) => fact !== "" && fact !== "_")].map(shown).join("\n");
}

/** How far from its head's middle each arc begins. Higher arcs begin nearer, so that no two cross there. */
function feetOf(arcs: readonly Arc[]): Map<Arc, number> {
  const counts = new Map<number, number>();
  return new Map(
    arcs
      .toSorted((a, b) => b.level - a.level)
      .map((arc) => {
        const side = Math.sign(arc.word.id - arc.head);
        counts.set(side * arc.head, (counts.get(side * arc.head) ?? 0) + 1);
        return [arc, side * FOOT_GAP * Number(counts.get(side * arc.head))];
      }),
  );
}

/** The x of each word's middle, by id, and then the width. Words move apart until every label fits under its arc. */
function placeWords({ words }: Sentence, feet: ReadonlyMap<Arc, number>): number[] {
  const halves = words.map((word) => {
    const widths = [widthOf(shown(word.form), FONT_SIZE.form), widthOf(shown(word.upos ?? ""), FONT_SIZE.small)];
    return Math.max(...widths, word.head === 0 ? widthOf(labelOf(word), FONT_SIZE.small) : 0) / 2;
  });
  for (const [{ head }, foot] of feet) halves[head - 1] = Math.max(halves[head - 1], Math.abs(foot));
  const endingAt = words.map((): Arc[] => []);
  for (const arc of feet.keys()) endingAt[arc.right - 1].push(arc);
  const middles = [0];
  let edge = MARGIN;
  for (const [index, half] of halves.entries()) {
    let middle = edge + half;
    for (const arc of endingAt[index]) {
      const room = Math.abs(Number(feet.get(arc)));
      middle = Math.max(middle, middles[arc.left] + room + widthOf(labelOf(arc.word), FONT_SIZE.small) + 3 * CORNER);
    }
    middles.push(Math.round(middle));
    edge = middle + half + WORD_GAP;
  }
  return [...middles, Math.ceil(edge - WORD_GAP + MARGIN)];
}

/** How a word's arc runs: its arrow is at `tip`, and its label at `x` and `y`. */
interface Course {
  word: Word;
  tip: number;
  x: number;
  y: number;
  path: string;
}

export function pictureOf(sentence: Sentence, marks?: Marks): Picture {
  const arcs = arcsOf(sentence);
  const feet = feetOf(arcs);
  const middles = placeWords(sentence, feet);
  const width = middles[middles.length - 1];
  const isMirrored = runsRightToLeft(sentence);
  const xOf = (id: number, shift = 0): number => (isMirrored ? width - middles[id] - shift : middles[id] + shift);
  const levels = 1 + arcs.reduce((most, { level }) => Math.max(most, level), 0);
  const base = MARGIN + levels * LEVEL_HEIGHT;

  const courses = sentence.words.flatMap((word): Course[] => {
    const arc = arcs.find((other) => other.word === word);
    const [tip, y] = [xOf(word.id), base - (arc?.level ?? levels) * LEVEL_HEIGHT];
    if (!arc) return word.head === 0 ? [{ word, tip, y, x: tip, path: `M${tip} ${y}V${base - 6}` }] : [];
    const foot = xOf(arc.head, feet.get(arc));
    const turn = Math.sign(tip - foot) * CORNER;
    const rising = `M${foot} ${base}V${y + CORNER}q0 ${-CORNER} ${turn} ${-CORNER}`;
    const path = `${rising}H${tip - turn}q${turn} 0 ${turn} ${CORNER}V${base - 6}`;
    return [{ word, tip, y, x: (foot + tip) / 2, path }];
  });

  const lines = courses.map((course) => lineOf(course, base));
  const words = sentence.words.map((word) => wordAt(word, xOf(word.id), base, isMirrored));
  const marked = [...(marks ?? [])].map(([id, note]) => markAt(sentence.words[id - 1], note, xOf(id), base));
  const bottom = base + TEXT_HEIGHT + (marks ? NOTE_HEIGHT : 0);
  const entities = entitySpansIn(sentence).map((span) => entityAt(sentence, span, xOf, bottom));
  return {
    width,
    height: bottom + (entities.length > 0 ? ENTITY_HEIGHT : 0) + MARGIN / 2,
    // Labels come after all the lines, and hide those that pass behind them.
    content: markup`<title>${captionOf(sentence)}</title>\n${lines}${courses.map(labelOn)}${marked}${words}${entities}`,
  };
}

const isDoubtful = (word: Word): boolean => (confidenceOf(word) ?? 1) < DOUBTFUL;

function partOf(word: Word, part: string, color: string | false, ...content: Markup[]): Markup {
  return markup`${element("g", { class: part, "data-word": word.id, color }, content)}\n`;
}

function lineOf({ word, tip, path }: Course, base: number): Markup {
  const stroke = { stroke: "currentColor", "stroke-width": 1.3, "stroke-dasharray": isDoubtful(word) && "4 3" };
  const arrow = element("path", { d: `M${tip} ${base}l-3.5 -8h7z`, fill: "currentColor" });
  const line = element("path", { d: path, fill: "none", ...stroke });
  return partOf(word, "arc", isDoubtful(word) ? INK.doubt : INK.arc, line, arrow);
}

function labelOn({ word, x, y }: Course): Markup {
  const half = Math.ceil(widthOf(labelOf(word), FONT_SIZE.small) / 2) + 2;
  const backing = element("rect", { x: x - half, y: y - 8, width: 2 * half, height: 16, rx: 4, fill: PAPER });
  const text = element("text", { x, y: y + 4, fill: "currentColor" }, labelOf(word));
  return partOf(word, "label", isDoubtful(word) ? INK.doubt : INK.label, backing, text);
}

function markAt(word: Word, note: string, x: number, base: number): Markup {
  const half = Math.ceil(widthOf(shown(word.form), FONT_SIZE.form) / 2) + 3;
  const backing = element("rect", { x: x - half, y: base + 3, width: 2 * half, height: 21, rx: 4, fill: INK.mark });
  const text = element("text", { x, y: base + 36 + NOTE_HEIGHT, fill: INK.form, "font-weight": "bold" }, note);
  return partOf(word, "mark", false, backing, text);
}

/** A bracket lies under the words of an entity, with the type beneath it. */
function entityAt(
  { words }: Sentence,
  { type, first, end }: EntitySpan,
  xOf: (id: number) => number,
  top: number,
): Markup {
  const edges = words.slice(first, end).flatMap(({ id, form }) => {
    const half = Math.ceil(widthOf(shown(form), FONT_SIZE.form) / 2);
    return [xOf(id) - half, xOf(id) + half];
  });
  const [left, right] = [Math.min(...edges), Math.max(...edges)];
  const bracket = element("path", { d: `M${left} ${top - 2}v4H${right}v-4`, fill: "none", stroke: "currentColor" });
  const text = element("text", { x: (left + right) / 2, y: top + 16, fill: "currentColor" }, shown(type));
  return markup`${element("g", { class: "entity", color: INK.form }, [bracket, text])}\n`;
}

function wordAt(word: Word, x: number, base: number, isMirrored: boolean): Markup {
  const style = { "font-size": FONT_SIZE.form, fill: INK.form, direction: isMirrored && "rtl" };
  const form = element("text", { x, y: base + 19, ...style }, shown(word.form));
  const tag = element("text", { x, y: base + 36, fill: INK.tag }, shown(word.upos ?? ""));
  return partOf(word, "word", false, element("title", {}, describe(word)), form, tag);
}

/** One picture of several, moved down to `top` so that it stands below the earlier ones. */
export const groupOf = ({ content }: Picture, top: number): Markup =>
  markup`<g transform="translate(0 ${top})">${content}</g>\n`;

/** The opening and the closing of an SVG of this size. The groups of its pictures go between them. */
export function frameOf({ width, height }: Omit<Picture, "content">): [start: Markup, end: Markup] {
  const size = markup`width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  const font = markup`font-family="system-ui, sans-serif" font-size="${FONT_SIZE.small}" text-anchor="middle"`;
  const paper = element("rect", { width: "100%", height: "100%", fill: PAPER });
  return [markup`<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}>\n${paper}\n`, markup`</svg>\n`];
}

/** The pictures, one below another. */
export function svgOf(pictures: readonly Picture[]): Markup {
  const width = pictures.reduce((most, picture) => Math.max(most, picture.width), 1);
  let height = 0;
  const groups = pictures.map((picture) => {
    height += picture.height;
    return groupOf(picture, height - picture.height);
  });
  const [start, end] = frameOf({ width, height });
  return markup`${start}${groups}${end}`;
}
