// A web page of trees that loads nothing else. Each tree scrolls sideways on its own.
import { sentenceId } from "../../document/comments.ts";
import type { Sentence } from "../../document/sentence.ts";
import { markup } from "../markup.ts";
import { captionOf, confidenceOf, DOUBTFUL, type Marks, percentage, runsRightToLeft, shown } from "./layout.ts";
import { pictureOf, svgOf } from "./svg.ts";

const HTML_START = `<!doctype html>
<html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dependency trees</title>
<style>
body { margin: 0; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif; color: #1c2430; background: #f4f6f8 }
figure { margin: 0 0 1rem; padding: .75rem 1rem; border-radius: 8px; background: #fff }
figcaption { overflow-wrap: anywhere }
small { display: block; color: #5b6673 }
.legend { margin: 0 0 1rem; max-width: 48rem; color: #454f5b }
figure > div { overflow-x: auto }
svg { display: block; direction: ltr }
@media print { figure { break-inside: avoid } svg { max-width: 100%; height: auto } }
</style>
`;

const LEGEND = `<p class="legend" lang="en">Each arc runs from a word's head to the word. Its percentage is the parser's estimate \
of the chance that both the head and the label are right. A dashed arc is below ${percentage(DOUBTFUL)}, and worth checking.</p>\n`;

export interface Figure {
  html: string;
  hasPercentages: boolean;
}

export function figureOf(sentence: Sentence, { marks, file }: { marks?: Marks; file?: string } = {}): Figure {
  const place = [file, sentenceId(sentence)].filter(Boolean).join(" ");
  const { source } = markup`<figure dir="${runsRightToLeft(sentence) ? "rtl" : "ltr"}">
<figcaption>${place !== "" && markup`<small><bdi>${shown(place)}</bdi></small>`}${captionOf(sentence)}</figcaption>
<div tabindex="0">${svgOf([pictureOf(sentence, marks)])}</div>
</figure>\n`;
  return { html: source, hasPercentages: sentence.words.some((word) => confidenceOf(word) !== null) };
}

/** Writes a page as its figures come. The legend stands above the first figure that has percentages. */
export function pageWriter(): { write(figures: readonly Figure[]): string; end(): string } {
  let [start, legend] = [HTML_START, LEGEND];
  return {
    write(figures) {
      let text = start;
      start = "";
      for (const { html, hasPercentages } of figures) {
        if (hasPercentages) [text, legend] = [text + legend, ""];
        text += html;
      }
      return text;
    },
    end: () => `${start}</html>\n`,
  };
}
