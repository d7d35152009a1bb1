import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { listInputs } from "../../src/corpus/inputs.ts";
import { listAsOutput } from "../../src/node/earlier-outputs.ts";
import { scratch } from "../node/scratch.ts";

const TREES = "# newdoc id = a.txt\n1\tRow\t_\t_\t_\t_\t0\troot\t_\t_\n\n";

test("earlier outputs in a folder are no inputs of a corpus, unless they are named", async () => {
  const path = scratch({ "a.txt": "Row", "trees.conllu": TREES, "hits.csv": "text\nRow\n" });
  listAsOutput(path("hits.csv"));
  const notices = [];
  async function outputsFor(...paths) {
    const { files } = await listInputs(paths, path("out"), false, (notice) => notices.push(notice));
    return files.map(({ output }) => output);
  }
  expect(await outputsFor(path())).toEqual(["a.conllu"]);
  expect(notices).toEqual([expect.stringMatching(/2 earlier outputs, such as .*hits\.csv/)]);
  expect(await outputsFor(path(), path("trees.conllu"))).toEqual(["a.conllu", "trees.conllu"]);

  writeFileSync(path("hits.csv"), "text\nOther words\n");
  expect(await outputsFor(path())).toEqual(["a.conllu", "hits.csv.conllu"]);
});
