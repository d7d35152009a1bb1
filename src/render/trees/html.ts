// A web page of trees that loads nothing else. Each tree scrolls sideways on its own.
import { sentenceId } from "../../document/comments.ts";
import type { Sentence } from "../../document/sentence.ts";
import { type Content, Markup, markup } from "../markup.ts";
import { captionOf, confidenceOf, DOUBTFUL, type Marks, percentage, runsRightToLeft, shown } from "./layout.ts";
import { DARK_PICTURES, pictureOf, svgOf } from "./svg.ts";

// A header is written last, when its counts are known, and the style moves it to the top.
const STYLE = new Markup(`
body { margin: 0; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif; color: #1c2430; background: #f4f6f8 }
header { order: -1; margin: 0 0 1rem }
h1 { margin: 0; font: 600 1.1rem/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere }
figure { margin: 0 0 1rem; padding: .75rem 1rem; border-radius: 8px; background: #fff }
figcaption { overflow-wrap: anywhere }
small { display: block; opacity: .75 }
.legend { margin: 0 0 1rem; max-width: 48rem }
figure > div { overflow-x: auto }
svg { display: block; direction: ltr }
@media screen { body { display: flex; flex-direction: column } }
@media screen and (prefers-color-scheme: dark) {
:root { color-scheme: dark } body { color: #e6eaf0; background: #11161d } figure { background: #1b222c }
}
${DARK_PICTURES}
@media print { figure { break-inside: avoid } svg { max-width: 100%; height: auto } }
`);

const startOf = (title: string): Markup => markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
`;

const LEGEND = `<p class="legend">Each arc runs from a word's head to the word. Its percentage is the parser's estimate \
of the chance that both the head and the label are right. A dashed arc is below ${percentage(DOUBTFUL)}, and worth checking.</p>\n`;

export interface Figure {
  html: string;
  hasPercentages: boolean;
}

/** An empty `lang` says that the sentence's language is unknown, so that it is not taken for the page's English. */
export function figureOf(sentence: Sentence, { marks, file }: { marks?: Marks; file?: string } = {}): Figure {
  const place = [file, sentenceId(sentence)].filter(Boolean).join(" ");
  const language = shown(sentence.language ?? "");
  const { source } = markup`<figure lang="${language}" dir="${runsRightToLeft(sentence) ? "rtl" : "ltr"}">
<figcaption>${place !== "" && markup`<small><bdi>${shown(place)}</bdi></small>`}${captionOf(sentence)}</figcaption>
<div tabindex="0">${svgOf([pictureOf(sentence, marks)])}</div>
</figure>\n`;
  return { html: source, hasPercentages: sentence.words.some((word) => confidenceOf(word) !== null) };
}

export interface PageWriter {
  write(figures: readonly Figure[]): string;
  end(closing?: Content): string;
}

/** Writes a page as its figures come. The legend stands above the first figure that has percentages. */
export function pageWriter(title = "Dependency trees"): PageWriter {
  let [start, legend] = [startOf(title).source, LEGEND];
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
    end: (closing) => start + markup`${closing}</html>\n`.source,
  };
}
