// The matches of a search as a web page, under the pattern and their number.
import { Markup, markup } from "../markup.ts";
import { type Figure, figureOf, pageWriter } from "../trees/html.ts";
import { type Marks, shown } from "../trees/layout.ts";
import type { Hit, MatchReport } from "./report.ts";

/**
 * Scrolls each tree to the middle of its match, or to the first word of a match that is wider than the window. All the
 * trees are measured before any is scrolled, so the browser lays the page out once.
 */
const SHOW_MATCHES = new Markup(`<script>
const shifts = [...document.querySelectorAll("figure > div")].map((tree) => {
  const middleOf = (part) => (({ left, right }) => (left + right) / 2)(part.getBoundingClientRect());
  const marks = [...tree.querySelectorAll(".mark")].map(middleOf);
  const [first, last] = [marks[0], marks.at(-1)];
  const reach = Math.min(Math.abs(last - first) / 2, Math.max(0, tree.clientWidth / 2 - 60));
  return [tree, first + Math.sign(last - first) * reach - middleOf(tree)];
});
for (const [tree, shift] of shifts) tree.scrollBy(shift, 0);
</script>\n`);

export function matchPage(pattern: string, marksOf: (hit: Hit) => Marks): MatchReport<Figure> {
  const title = shown(pattern.replace(/[\t\r\n]+/g, " "));
  const page = pageWriter(title);
  let matches = 0;
  return {
    describe: (hit) => figureOf(hit.sentence, { marks: marksOf(hit), file: hit.file }),
    write(figures) {
      matches += figures.length;
      return page.write(figures);
    },
    end() {
      const found = matches === 1 ? "1 match" : `${matches === 0 ? "No" : matches.toLocaleString("en")} matches`;
      return page.end(markup`<header><h1>${title}</h1>${found}</header>\n${SHOW_MATCHES}`);
    },
  };
}
