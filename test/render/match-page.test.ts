import { expect, test } from "vitest";
import { renderTrees } from "../../src/entries/render.ts";
import { reportOf } from "../../src/render/matches/reports.ts";
import { compilePattern } from "../../src/trees/patterns/pattern.ts";
import { english } from "../english.ts";

const [sentence] = english.parse("Dogs chase cats.").sentences;

function pageOf(text) {
  const pattern = compilePattern(text);
  const report = reportOf(pattern, { pattern: text, format: "html", color: false });
  const items = pattern.matches(sentence).map((match) => report.describe({ match, sentence, file: "a", standing: [] }));
  return report.write(items) + report.end();
}

test.each([
  ["{upos:NOUN}", "<h1>{upos:NOUN}</h1>2 matches"],
  ["{} >obj {}", "<h1>{} &#62;obj {}</h1>1 match<"],
  ["{word:/<b>/}", "<h1>{word:/&#60;b&#62;/}</h1>No matches"],
])("the page of %s shows the pattern as text, and the number of matches", (pattern, header) => {
  expect(pageOf(pattern)).toContain(header);
});

test("a page of trees declares its own language and that of each sentence", () => {
  const page = renderTrees(
    [
      { ...sentence, language: "nl" },
      { ...sentence, language: undefined },
    ],
    { format: "html" },
  );
  expect(page.match(/<\w+ lang="\w*"/g)).toEqual(['<html lang="en"', '<figure lang="nl"', '<figure lang=""']);
});
