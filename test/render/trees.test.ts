import stringWidth from "string-width";
import { expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { renderTrees } from "../../src/entries/render.ts";
import { pictureOf, svgOf } from "../../src/render/trees/svg.ts";
import { svgWriter } from "../../src/render/trees/svg-writer.ts";

function tree(forms, heads, cells = {}) {
  const sentence = sentenceOf(forms);
  for (const [i, head] of heads.entries()) {
    Object.assign(sentence.words[i], { head, deprel: head === 0 ? "root" : "dep", upos: "X", ...cells });
  }
  return sentence;
}

test("the terminal drawing passes crossing arcs behind one another", () => {
  expect(renderTrees(tree(["a", "b", "c", "d"], [2, 0, 2, 1]))).toBe(`a b c d
   ╭─▸┬── a  dep   X
──▸┼──│── b  root  X
   ╰──│─▸ c  dep   X
      ╰─▸ d  dep   X

`);
});

test("its columns line up after wide and combining characters", () => {
  const lines = renderTrees(tree(["東京", "e\u0301te\u0301", "👩🏾‍🍳", "ที่นี่", "שלום"], [0, 1, 1, 1, 1]))
    .trim()
    .split("\n")
    .slice(1);
  expect(new Set(lines.map((line) => stringWidth(line))).size).toBe(1);
});

test("it has colours only when asked", () => {
  expect(renderTrees(tree(["a"], [0]))).not.toContain("\x1b");
  expect(renderTrees(tree(["a"], [0]), { color: true })).toContain("\x1b[1ma");
});

test.each(["tree", "svg", "html", "latex"])("%s shows every cell as text, and confidence if there is any", (format) => {
  const hostile = "<script>&\\input{x}%$\x1b[2J\u202e\"'";
  const sentence = tree([hostile, "b"], [0, 1], {
    deprel: hostile,
    upos: hostile,
    lemma: hostile,
    feats: { A: hostile },
  });
  Object.assign(sentence, { text: hostile, comments: [`# sent_id = ${hostile}`] });
  const drawn = renderTrees(sentence, { format });
  for (const control of ["\x1b", "\u202e"]) expect(drawn).not.toContain(control);
  if (format === "latex") expect(drawn).toContain("\\textbackslash{}input\\{x\\}\\%\\$");
  expect(drawn.includes(format === "latex" ? "\\input" : "<script")).toBe(format === "tree");
  expect(renderTrees(tree(["a"], [0], { confidence: { head: 0.5, deprel: 0.9 } }), { format })).toMatch(/45\\?%/);
  expect(renderTrees(tree(["a"], [0], { misc: ["HeadConfidence=0.5", "DeprelConfidence=0.5"] }), { format })).toMatch(
    /25\\?%/,
  );
});

test("a right-to-left sentence begins at the right", () => {
  const places = (forms) =>
    [...renderTrees(tree(forms, [0, 1]), { format: "svg" }).matchAll(/<\/title><text x="(\d+)"/g)].map(([, x]) =>
      Number(x),
    );
  const [latin, hebrew] = [places(["ab", "cd"]), places(["אב", "גד"])];
  expect([latin[0] < latin[1], hebrew[0] < hebrew[1]]).toEqual([true, false]);
});

test("a partial tree is drawn, and a cycle is named", () => {
  expect(renderTrees(tree(["a", "b"], [2]))).toContain("╭─▸ a");
  expect(() => renderTrees(tree(["a", "b", "c"], [2, 1, 0]), { format: "svg" })).toThrow(/cycle/);
});

test("an SVG is written a sentence at a time, and one that is too large is refused", () => {
  const sentences = [tree(["海", "ist", "😀"], [2, 0, 2]), tree(["a", "b"], [0, 1])];
  const whole = svgOf(sentences.map((sentence) => pictureOf(sentence))).source;
  const writer = svgWriter(whole.length);
  for (const sentence of sentences) writer.write(sentence);
  const parts = [...writer.end()];
  expect([parts.length, parts.join("")]).toEqual([4, whole]);
  expect(() => writer.write(sentences[0])).toThrow(/full after 2 sentences.*html/);
});
