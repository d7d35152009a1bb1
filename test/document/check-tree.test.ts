import { expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { RootwardError } from "../../src/document/errors.ts";
import { locate } from "../../src/document/locate.ts";
import { sentenceOf } from "../../src/document/sentence.ts";
import { parseConllu } from "../../src/formats/conllu.ts";
import { conllu, row, treebank } from "../formats/support.ts";

function withHeads(heads) {
  const rows = heads.map((head, index) => row(index + 1, "abcd"[index], head ?? "_"));
  return parseConllu(conllu("# sent_id = s", ...rows), { file: "in" })[0];
}

function isAccepted(heads, partial) {
  try {
    checkTree(withHeads(heads), { partial });
    return true;
  } catch (error) {
    if (error instanceof RootwardError) return false;
    throw error;
  }
}

const tuples = (values, length) =>
  length === 0 ? [[]] : tuples(values, length - 1).flatMap((rest) => values.map((value) => [...rest, value]));

test.each([1, 2, 3, 4])("accepts the n^(n−1) rooted trees over %i words, and their parts", (size) => {
  const all = tuples([null, ...Array(size + 2).keys()], size);
  const trees = all.filter((heads) => isAccepted(heads, false));
  expect(trees).toHaveLength(size ** (size - 1));
  const isPartOfTree = (heads) => trees.some((tree) => heads.every((head, i) => head === null || head === tree[i]));
  expect(all.filter((heads) => isAccepted(heads, true))).toEqual(all.filter(isPartOfTree));
});

test.each([
  [[0, null], 'in:3 (sentence s): word 2 "b" has no head'],
  [[0, 7], 'in:3 (sentence s): word 2 "b" has HEAD 7, but the last word is 2'],
  [[1, 0], 'in:2 (sentence s): word 1 "a" is its own head'],
  [[0, 1, 0], 'in:4 (sentence s): words 1 "a" and 3 "c" each have HEAD 0'],
  [[2, 1], "in:2 (sentence s): there is no root"],
  [[4, 0, 4, 3], 'in:4 (sentence s): the heads of words 3 "c" and 4 "d" form a cycle'],
])("heads %j are explained", (heads, message) => expect(() => checkTree(withHeads(heads))).toThrow(message));

test("a word is located on its own line, past multiword tokens and empty nodes", () => {
  const [sentence] = parseConllu(treebank, { file: "in" });
  for (const { id } of sentence.words) {
    const line = treebank.split("\n").findIndex((text) => text.startsWith(`${id}\t`)) + 1;
    expect(locate(sentence, id)).toBe(`in:${line} (sentence harbour-1)`);
  }
  expect(locate(sentence)).toBe("in:1 (sentence harbour-1)");
});

test("a sentence from no file is located by its first words", () => {
  expect(locate(sentenceOf([..."abcdefg"]), 6)).toBe('sentence "a b c d e …", word 6');
});
