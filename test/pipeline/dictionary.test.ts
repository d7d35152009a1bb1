import { expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { Random } from "../../src/nn/random.ts";
import { formsOf } from "../english.ts";
import { scratch } from "../node/scratch.ts";
import { TINY } from "../toy-treebank.ts";

// No character of the second list is in the first, and its words differ in length.
const SEEN = "我们 学生 老师 喜欢 图书馆 的 在 今天 朋友 博物馆 是 电脑 工作 和 大学生 音乐 去 北京 自行车 看".split(
  " ",
);
const UNSEEN = "葡萄 巧克力 咖啡 玻璃 马铃薯 蝴蝶 沙发 西班牙".split(" ");

function sentencesOf(words, count, random) {
  const pick = () => words[Math.floor(random.uniform() * words.length)];
  return Array.from({ length: count }, () => [...Array.from({ length: 6 }, pick), "。"]);
}

function treeOf(forms) {
  const sentence = sentenceOf(forms);
  for (const word of sentence.words)
    Object.assign(word, { head: word.id - 1, deprel: word.id === 1 ? "root" : "dep", misc: ["SpaceAfter=No"] });
  return sentence;
}

test("in a script without spaces, plain text shows where words end that the treebank never had", async () => {
  const random = new Random("dictionary");
  const lines = sentencesOf([...SEEN, ...UNSEEN], 400, random).map((forms) => forms.join(""));
  const path = scratch({ "text.txt": lines.join("\n") });
  const trees = sentencesOf(SEEN, 120, random).map(treeOf);
  const wanted = sentencesOf(UNSEEN, 20, random);

  async function shareRight(out, text) {
    await train({ train: trees, dev: trees.slice(0, 9), out, text, threads: 1, maxBatches: 5, set: TINY });
    const parser = await loadParser(out);
    const found = wanted.map((forms) => parser.segment(forms.join("")).sentences.flatMap(formsOf).join(" "));
    return wanted.filter((forms, place) => forms.join(" ") === found[place]).length / wanted.length;
  }
  expect(await shareRight(path("with.safetensors"), [path("text.txt")])).toBeGreaterThan(0.8);
  expect(await shareRight(path("without.safetensors"))).toBeLessThan(0.2);
});
