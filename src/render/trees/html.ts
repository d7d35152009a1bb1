// One page that needs nothing else. Each tree scrolls sideways on its own.
import { sentenceId } from "../../document/comments.ts";
import type { Sentence } from "../../document/sentence.ts";
import { markup } from "../markup.ts";
import { captionOf, runsRightToLeft, shown } from "./layout.ts";
import { pictureOf, svgOf } from "./svg.ts";

export const HTML_START = `<!doctype html>
<html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dependency trees</title>
<style>
body { margin: 0; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif; color: #1c2430; background: #f4f6f8 }
figure { margin: 0 0 1rem; padding: .75rem 1rem; border-radius: 8px; background: #fff }
figcaption { overflow-wrap: anywhere }
small { display: block; color: #5b6673 }
figure > div { overflow-x: auto }
svg { display: block; direction: ltr }
@media print { figure { break-inside: avoid } svg { max-width: 100%; height: auto } }
</style>
`;

export const HTML_END = "</html>\n";

export function figureOf(sentence: Sentence): string {
  const id = sentenceId(sentence);
  return markup`<figure dir="${runsRightToLeft(sentence) ? "rtl" : "ltr"}">
<figcaption>${id !== null && markup`<small><bdi>${shown(id)}</bdi></small>`}${captionOf(sentence)}</figcaption>
<div tabindex="0">${svgOf([pictureOf(sentence)])}</div>
</figure>\n`.source;
}
