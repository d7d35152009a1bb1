// The examples of the README and the manual, run as they are written.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../src/node/package.ts";
import { rootward } from "./cli/run.ts";
import { blocksOf, project } from "./manual.ts";
import { TINY, toyConllu } from "./toy-treebank.ts";

test("the README's first command and its three lines parse the ferry", () => {
  const [first] = blocksOf("README.md", "sh");
  // In a clone, npx runs the build again, which would take dist/ away from the other tests.
  const command = first.replace("npm ci && ", "").replace("npx rootward", "rootward");
  expect(project().shell(command)).toMatch(/^2\tferry\t.*\t3\tnsubj\t/m);
  expect(project().node(blocksOf("README.md", "js")[0])).toBe(
    "The det 2\nferry nsubj 3\nleaves root 0\nat case 5\nnoon obl 3\n. punct 3\n",
  );
});

test("its drawings are what the product draws", async () => {
  const [command, ...output] = blocksOf("README.md", "console")[0].split("\n");
  expect(project().shell(command.slice(2)).trimEnd()).toBe(output.join("\n").trimEnd());
  expect((await rootward(["parse", "--to", "svg"], "The ferry leaves at noon.")).stdout).toBe(
    readFileSync(packagePath("docs/images/tree.svg"), "utf8"),
  );
});

test("its commands train, parse and score", () => {
  const files = Object.fromEntries(
    ["train", "dev", "test"].map((name, seed) => [`${name}.conllu.gz`, toyConllu(30, seed)]),
  );
  const briefly = "--max-batches 5 --config tiny.json --threads 1";
  const commands = blocksOf("README.md", "sh")[1].replace("rootward train", `rootward train ${briefly}`);
  expect(project({ ...files, "tiny.json": JSON.stringify(TINY) }).shell(commands)).toMatch(/^LAS +\d/m);
});

test("the manual's examples of the library work", () => {
  const { node } = project({ "story.txt": "It rained." });
  expect(node(blocksOf("docs/trees.md", "js")[0])).toContain("captain own the ferry\ncaptain sell it\n");
  expect(node(blocksOf("docs/library.md", "js")[0])).toMatch(/^does do\nn't not\n.*# text = It rained\./ms);
});

test("each recipe prints what its page says", () => {
  const { node, shell } = project();
  const printed = [...blocksOf("docs/recipes.md", "js").map(node), ...blocksOf("docs/recipes.md", "sh").map(shell)];
  expect(printed).toEqual(blocksOf("docs/recipes.md", "text"));
});

test("the page on searching answers its questions", () => {
  const novel = "She gave him tea. He sent a letter to the old man. I think that it rained. I think he left.";
  const { node, shell } = project({ "novel.txt": novel });
  const [found, frames, adjectives, markers, orders] = blocksOf("docs/search.md", "sh").map(shell);
  expect(found.match(/^# text = .*/gm)).toEqual(["# text = She gave him tea."]);
  expect(frames).toMatch(/^give\tiobj\t1\t.*\nsend\tobl\t1\t/m);
  expect(adjectives).toContain("man\told\t1\t");
  expect(markers).toContain("_\t1\t50\nthat\t1\t50\n");
  expect(orders).toBe(blocksOf("docs/search.md", "text")[0]);
  expect(node(blocksOf("docs/search.md", "js")[0])).toBe("give iobj Bo\ngive obj tea\n");
});
