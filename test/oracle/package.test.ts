// Installs the package as a user would. This needs the npm registry, so it is not among the unit tests.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { TINY, toyConllu } from "../toy-treebank.ts";
import { root, shell, tarballIn } from "./install.ts";

const sources = { "a tarball": tarballIn, "a git URL": () => `git+${pathToFileURL(root)}` };

test.each(Object.keys(sources))("installed from %s, it trains, parses and scores on the native back end", (source) => {
  const path = scratch({
    "package.json": "{}",
    "train.conllu": toyConllu(200, 1),
    "dev.conllu": toyConllu(20, 2),
    "test.conllu": toyConllu(30, 3),
    "tiny.json": JSON.stringify(TINY),
    "ferry.txt": "The ferry leaves at noon.",
    "use.cjs": `require("rootward").loadParser("toy.safetensors")
      .then((parser) => console.log(parser.annotate([["the", "gull", "sees", "the", "ferry", "."]])[0].words[1].deprel));`,
  });
  mkdirSync(path("node_modules"));
  shell(path(), "npm", "install", sources[source](path()));
  const rootward = (line) => shell(path(), path("node_modules/.bin/rootward"), ...line.split(" "));

  expect(rootward("info")).toMatch(/Back end +native/);
  expect(rootward("parse ferry.txt")).toMatch(/^2\tferry\tferry\tNOUN\t.*\t3\tnsubj\t/m);
  expect(() => rootward("corpus status --queue redis://127.0.0.1:1")).toThrow(/npm install bullmq ioredis/);
  rootward(
    "train --train train.conllu --dev dev.conllu --out toy.safetensors --config tiny.json --max-batches 150 --threads 2",
  );
  rootward("parse --model toy.safetensors test.conllu -o parsed.conllu");
  expect(JSON.parse(rootward("evaluate test.conllu parsed.conllu --json")).systems[0].metrics.LAS.f1).toBeGreaterThan(
    90,
  );
  expect(shell(path(), process.execPath, "use.cjs")).toBe("nsubj\n");
});

test("installed from a tarball, every entry's types compile strictly, with no other package's", () => {
  const { exports } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"));
  const entries = Object.keys(exports).filter((entry) => !/\.\w+$/.test(entry));
  const path = scratch({
    "package.json": '{"type": "module"}',
    "use.ts": entries.map((entry, at) => `export * as entry${at} from "rootward${entry.slice(1)}";`).join("\n"),
    "wrong.ts": 'import { loadParser } from "rootward"; (await loadParser()).parse(1);',
  });
  mkdirSync(path("node_modules"));
  shell(path(), "npm", "install", tarballIn(path()));
  const flags = "--strict --noEmit --module nodenext --target es2022".split(" ");
  const compile = (file) =>
    spawnSync(`${root}/node_modules/.bin/tsc`, [...flags, file], { cwd: path(), encoding: "utf8" }).stdout;
  expect(compile("use.ts")).toBe("");
  expect(compile("wrong.ts")).toMatch(/^wrong\.ts.*TS2(?:345|769)/);
});
