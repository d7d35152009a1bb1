// The tutorial's examples run as they are written, and the manual's lists are compared with the code's.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../src/node/package.ts";
import { blocksOf, project } from "./manual.ts";
import { TINY, toyConllu } from "./toy-treebank.ts";

const read = (path) => readFileSync(packagePath(path), "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, match]) => match);
const rowNamesOf = (page) => found(read(page), /^\| `([^`]+)` /gm).sort();
const unionMembersOf = (source) => found(read(source), /^ {2}\| "(.+)";?$/gm).sort();

const commands = blocksOf("docs/tutorial.md", "sh").map((block) => block.replaceAll("npx rootward", "rootward"));

test("the tutorial installs the package that npm packs", () => {
  const { name, version } = JSON.parse(read("package.json"));
  expect(blocksOf("docs/tutorial.md", "bash")[1]).toContain(`/${name}-${version}.tgz`);
});

test("the tutorial's examples print what it shows", () => {
  const { node, shell } = project();
  const [sentence, file, search] = commands;
  const printed = [shell(sentence), shell(file), node(blocksOf("docs/tutorial.md", "js")[0]), shell(search)];
  const trimmed = (text) => text.trimEnd();
  expect(printed.map(trimmed)).toEqual(blocksOf("docs/tutorial.md", "text").map(trimmed));
});

test("the tutorial's last commands train, parse and score", () => {
  const treebank = ["train", "dev", "test"].map((part, seed) => [
    `sv_talbanken-ud-${part}.conllu`,
    toyConllu(30, seed),
  ]);
  const { shell } = project({ ...Object.fromEntries(treebank), "tiny.json": JSON.stringify(TINY) });
  const [train, score] = commands.slice(3);
  shell(train.replace("--max-batches 300", "--max-batches 5 --config tiny.json --threads 1"));
  expect(shell(score)).toMatch(/^Den gamla kaptenen.* root .*^LAS +\d/ms);
});

test("the glossary explains every tag and label that the types suggest", () => {
  expect(rowNamesOf("docs/glossary.md")).toEqual(unionMembersOf("src/document/suggestions.ts"));
});

test("the page of errors lists exactly the error codes", () => {
  expect(rowNamesOf("docs/errors.md")).toEqual(unionMembersOf("src/document/error-codes.ts"));
});

const pages = readdirSync(packagePath("docs")).filter((name) => name.endsWith(".md"));

test("the index links to every page", () => {
  expect(pages.filter((page) => page !== "README.md" && !read("docs/README.md").includes(`](${page})`))).toEqual([]);
});

test("every link in the manual leads to a file, and to a heading that it has", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, "")
      .replaceAll(" ", "-");
  const isBroken = (page, link) => {
    const [file, anchor] = link.split("#");
    const target = `docs/${file || page}`;
    if (!existsSync(packagePath(target))) return true;
    return (
      anchor !== undefined &&
      !found(read(target), /^#+ (.+)/gm)
        .map(anchorOf)
        .includes(anchor)
    );
  };
  const broken = pages.flatMap((page) =>
    found(read(`docs/${page}`).replace(/^```.*?^```|`[^`\n]*`/gms, ""), /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => isBroken(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
