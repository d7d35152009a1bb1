// Installs the package as a user would. This needs the npm registry, so it is not among the unit tests.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { TINY, toyConllu } from "../toy-treebank.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
// Left to itself, npm would carry the settings of the `npm run` that started the tests into the new project.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)));
const shell = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

const sources = {
  "a tarball": (folder) => {
    const [{ filename }] = JSON.parse(
      shell(root, "npm", "pack", "--json", "--ignore-scripts", "--pack-destination", folder),
    );
    return `./${filename}`;
  },
  "a git URL": () => `git+${pathToFileURL(root)}`,
};

test.each(Object.keys(sources))("installed from %s, it trains, parses and scores on the native back end", (source) => {
  const path = scratch({
    "package.json": "{}",
    "train.conllu": toyConllu(200, 1),
    "dev.conllu": toyConllu(20, 2),
    "test.conllu": toyConllu(30, 3),
    "tiny.json": JSON.stringify(TINY),
    "use.cjs": `require("rootward").loadParser("toy.safetensors")
      .then((parser) => console.log(parser.annotate([["the", "gull", "sees", "the", "ferry", "."]])[0].words[1].deprel));`,
  });
  mkdirSync(path("node_modules"));
  shell(path(), "npm", "install", sources[source](path()));
  const rootward = (line) => shell(path(), path("node_modules/.bin/rootward"), ...line.split(" "));

  expect(rootward("info")).toMatch(/Back end +native/);
  rootward(
    "train --train train.conllu --dev dev.conllu --out toy.safetensors --config tiny.json --max-batches 150 --threads 2",
  );
  rootward("parse --model toy.safetensors test.conllu -o parsed.conllu");
  expect(JSON.parse(rootward("evaluate test.conllu parsed.conllu --json")).systems[0].metrics.LAS.f1).toBeGreaterThan(
    90,
  );
  expect(shell(path(), process.execPath, "use.cjs")).toBe("nsubj\n");
});
