import { expect, test } from "vitest";
import { enumerateParts } from "../../src/decode/parts.ts";
import { treeIndicators } from "../../src/decode/tree-parts.ts";
import { allTrees, grandparentParts, siblingParts } from "./enumerate.ts";
import { arcsFrom, randomArcs } from "./random-scores.ts";

const rows = (...columns) => Array.from(columns[0], (_, part) => columns.map((column) => column[part]).join());
const siblingRows = ({ siblings }) => rows(siblings.head, siblings.inner, siblings.outer);
const grandparentRows = ({ grandparents }) => rows(grandparents.grandparent, grandparents.head, grandparents.dep);

test("a tree's indicators pick out exactly its parts", () => {
  for (const arcs of [...randomArcs("gaussian", 4, 4), ...randomArcs("masked", 90, 6)]) {
    const layout = enumerateParts(arcs);
    for (const heads of allTrees(arcs)) {
      const values = treeIndicators(layout, heads);
      const picked = (all, indicators) => all.filter((_, part) => indicators[part] === 1).sort();
      const siblings = siblingParts(heads).map(([head, inner, outer]) => [head, inner ?? head, outer ?? arcs.size]);
      expect(picked(siblingRows(layout), values.siblings)).toEqual(siblings.map(String).sort());
      expect(picked(grandparentRows(layout), values.grandparents)).toEqual(grandparentParts(heads).map(String).sort());
      expect([...layout.arcs.head.filter((_, arc) => values.arcs[arc] === 1)]).toEqual(heads.slice(1));
    }
  }
});

test("every part listed for a complete graph is in some tree", () => {
  const arcs = arcsFrom(4, () => 0);
  const layout = enumerateParts(arcs);
  const all = allTrees(arcs).map((heads) => treeIndicators(layout, heads));
  for (const type of ["siblings", "grandparents"]) {
    expect(all[0][type].every((_, part) => all.some((values) => values[type][part] === 1))).toBe(true);
  }
});

test("no sibling part skips a forced child", () => {
  const heads = { 1: [0], 2: [1, 3], 3: [1], 4: [1, 3] };
  const layout = enumerateParts(arcsFrom(4, (head, dep) => (heads[dep].includes(head) ? 0 : -Infinity)));
  const ofWordOne = siblingRows(layout).filter((row) => row.startsWith("1,"));
  expect(ofWordOne).toEqual(["1,1,5", "1,1,2", "1,1,3", "1,2,3", "1,3,4", "1,3,5", "1,4,5"]);
});

test("indicators are refused for heads that are not a tree of candidates", () => {
  const layout = enumerateParts(arcsFrom(3, (head, dep) => (head === 3 && dep === 1 ? -Infinity : 0)));
  expect(() => treeIndicators(layout, [-1, 3, 0, 2])).toThrow("3 → 1 is not a candidate");
  expect(() => treeIndicators(layout, [-1, 0, 3, 2])).toThrow("cycle");
});
