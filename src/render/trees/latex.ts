// A document with a page for each tree, drawn by tikz-dependency. Any engine takes Western Latin text; other scripts
// need XeLaTeX.
import stringWidth from "string-width";
import type { Sentence, Word } from "../../document/sentence.ts";
import { entityTagOf, OUTSIDE } from "../../trees/entities.ts";
import { arcsOf, confidenceOf, DOUBTFUL, isRightToLeft, percentage, runsRightToLeft, shown } from "./layout.ts";

export const LATEX_START = String.raw`\documentclass[multi=dependency,border=6pt]{standalone}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand\wordfont[3]{\newcommand#1{}}
\else
  \usepackage{fontspec}
  \newcommand\wordfont[3]{\IfFontExistsTF{#3}{\newfontfamily#1{#3}[#2]}{%
    \IfFontExistsTF{DejaVu Sans}{\newfontfamily#1{DejaVu Sans}[#2]}{\newcommand#1{}}}}
\fi
\usepackage{tikz-dependency}
\begin{document}
`;

export const LATEX_END = "\\end{document}\n";

const NAMED_SCRIPTS = [
  "Arabic",
  "Hebrew",
  "Syriac",
  "Armenian",
  "Georgian",
  "Ethiopic",
  "Devanagari",
  "Bengali",
  "Gujarati",
  "Gurmukhi",
  "Kannada",
  "Malayalam",
  "Sinhala",
  "Tamil",
  "Telugu",
  "Thai",
  "Lao",
  "Khmer",
  "Myanmar",
  "Coptic",
];

/** A word is set in the first of these fonts that has its script. */
const FONTS = [
  ...NAMED_SCRIPTS.map((name) => ({
    name,
    fits: RegExp(`\\p{scx=${name}}(?<!\\p{scx=Latin})`, "u"),
    options: `Script=${name}`,
    family: `Noto Sans ${name}`,
  })),
  { name: "Cjk", fits: /[\u2e80-\ud7af\uff00-\uffef\p{sc=Han}]/u, options: "", family: "Noto Sans CJK SC" },
  { name: "Extended", fits: /[\p{L}\p{M}](?<![\0-\u017f])/u, options: "", family: "Noto Serif" },
  { name: "Symbols", fits: /[^\0-\u017f\u2013-\u2026€]/u, options: "", family: "DejaVu Sans" },
];

const SPECIAL: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  // tikz-dependency takes \& for the end of a cell.
  "&": "\\symbol{38}",
  '"': "\\textquotedbl{}",
  "'": "\\textquotesingle{}",
  "`": "\\textasciigrave{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // The braces keep these two characters from joining the next one in a ligature.
  "-": "-{}",
  ",": ",{}",
};

const escaped = (text: string): string =>
  shown(text).replace(/[\\^~&"'`<>|,#$%_{}-]/g, (character) => SPECIAL[character] ?? `\\${character}`);

const MIRRORED = new Map(["()", "[]", "{}", "«»", "‹›", "<>"].flatMap(([a, b]) => [[a, b] as const, [b, a] as const]));

const entityOf = (word: Word): string => (entityTagOf(word) === OUTSIDE ? "" : entityTagOf(word));

/** TeX cannot measure more than 5.7 metres, so a tree that would be wider is set smaller. */
const MAX_WIDTH_IN_EMS = 1400;

export function latexWriter(): (sentence: Sentence) => string {
  const declared = new Set<string>();
  return (sentence) => {
    let declarations = "";
    function typeset(text: string): string {
      const font = FONTS.find(({ fits }) => fits.test(text));
      if (!font) return `{${escaped(text)}}`;
      if (!declared.has(font.name)) declarations += `\\wordfont\\font${font.name}{${font.options}}{${font.family}}\n`;
      declared.add(font.name);
      // XeTeX turns the letters of a right-to-left word round, but not the words of a phrase.
      return `{\\font${font.name} ${escaped(isRightToLeft(text) ? text.split(" ").reverse().join(" ") : text)}}`;
    }
    function labelOf(word: Word): string {
      const chance = confidenceOf(word);
      return typeset((word.deprel ?? "_") + (chance === null ? "" : ` ${percentage(chance)}`));
    }

    const arcs = arcsOf(sentence);
    const words = runsRightToLeft(sentence) ? sentence.words.toReversed() : sentence.words;
    const columnOf = (id: number): number => (words === sentence.words ? id : words.length + 1 - id);
    // The gap after each word must hold the label of an arc across it alone.
    const gaps = words.map((word, place) => {
      const next = words[place + 1];
      if (!next) return 0;
      const dependent = [word, next].find(({ id, head }) => head === word.id + next.id - id);
      const label = dependent ? (dependent.deprel?.length ?? 1) + (confidenceOf(dependent) === null ? 0 : 5) : 0;
      return Math.max(0.3, 0.4 * label + 1.2 - 0.22 * (stringWidth(word.form) + stringWidth(next.form)));
    });
    const ems = words.reduce((total, { form }, place) => total + gaps[place] + 0.6 * Math.max(6, stringWidth(form)), 0);
    const points = Math.min(10, Math.floor((100 * MAX_WIDTH_IN_EMS) / ems) / 10);
    const row = (cell: (word: Word) => string, withGaps: boolean): string =>
      words
        .map(
          (word, place) =>
            cell(word) + (place + 1 === words.length ? "" : withGaps ? ` \\&[${gaps[place].toFixed(1)}em] ` : " \\& "),
        )
        .join("");
    const style = (word: Word): string =>
      (confidenceOf(word) ?? 1) < DOUBTFUL ? ", edge style={dashed, orange!70!black}" : "";
    const height = (level: number): string => `${(3.4 * level).toFixed(1)}ex`;
    const top = 1.7 + arcs.reduce((most, { level }) => Math.max(most, level), 0);
    const lines = [
      "\\begin{dependency}",
      ...(points < 10 ? [`  \\fontsize{${points}}{${points}}\\selectfont`] : []),
      "  \\begin{deptext}",
      `    ${row(({ form }) => typeset(words === sentence.words ? form : (MIRRORED.get(form) ?? form)), true)} \\\\`,
      `    ${row(({ upos }) => `\\scalebox{0.7}${typeset(upos ?? "")}`, false)} \\\\`,
      ...(words.some(entityOf)
        ? [`    ${row((word) => `\\scalebox{0.7}${typeset(entityOf(word))}`, false)} \\\\`]
        : []),
      "  \\end{deptext}",
      ...sentence.words
        .filter(({ head }) => head === 0)
        .map((word) => `  \\deproot[edge height=${height(top)}${style(word)}]{${columnOf(word.id)}}{${labelOf(word)}}`),
      // The lower arcs come last, so that no line is drawn over a label.
      ...arcs
        .toSorted((a, b) => b.level - a.level)
        .map(
          ({ word, head, level }) =>
            `  \\depedge[edge height=${height(level)}${style(word)}]{${columnOf(head)}}{${columnOf(word.id)}}{${labelOf(word)}}`,
        ),
      "\\end{dependency}",
    ];
    return `${declarations}${lines.join("\n")}\n`;
  };
}
