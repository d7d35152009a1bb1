import { checkSentence } from "../../document/check-shape.ts";
import { UsageError } from "../../document/errors.ts";
import type { Sentence } from "../../document/sentence.ts";
import type { Writer } from "../../formats/writer.ts";
import type { DrawingFormat } from "./formats.ts";
import { figureOf, pageWriter } from "./html.ts";
import { LATEX_END, LATEX_START, latexWriter } from "./latex.ts";
import { svgWriter } from "./svg-writer.ts";
import { drawInTerminal } from "./terminal.ts";

export interface DrawOptions {
  /** The default is `tree`, which is text for a terminal. */
  format?: DrawingFormat;
  /** Whether `tree` uses ANSI colours. The default is false. */
  color?: boolean;
}

const WRITERS: Record<DrawingFormat, (color: boolean) => Writer> = {
  tree: (color) => ({ write: (sentence) => drawInTerminal(sentence, color) }),
  svg: () => svgWriter(),
  html() {
    const page = pageWriter();
    return { write: (sentence) => page.write([figureOf(sentence)]), end: () => [page.end()] };
  },
  latex: () => ({ start: LATEX_START, write: latexWriter(), end: () => [LATEX_END] }),
};

export function drawingWriter({ format = "tree", color = false }: DrawOptions): Writer {
  if (Object.hasOwn(WRITERS, format)) return WRITERS[format](color);
  throw new UsageError("UNKNOWN_FORMAT", `"${format}" is no drawing. Use one of ${Object.keys(WRITERS).join(", ")}.`);
}

/** Draws one sentence or several, as the text of a whole file. */
export function renderTrees(sentences: Sentence | readonly Sentence[], options: DrawOptions = {}): string {
  const writer = drawingWriter(options);
  const drawn = [sentences].flat().map((sentence, index) => {
    checkSentence(sentence);
    return writer.write(sentence, index + 1);
  });
  return [writer.start ?? "", ...drawn, ...(writer.end?.() ?? [])].join("");
}
