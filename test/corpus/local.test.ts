import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { startShardRunner } from "../../src/corpus/runner.ts";
import { planPath, readRecord } from "../../src/corpus/store.ts";
import { nodeHost } from "../../src/node/host.ts";
import { rootward } from "../cli/run.ts";
import { scratch } from "../node/scratch.ts";
import { toyConllu } from "../toy-treebank.ts";

const ENDINGS = ["\n\n", "\r\n\r\n", "\n \n\n\n", "\n\n\ufeff", "\u2029", "\n\n%PDF- "];
const PROSE = `\ufeff\n${Array.from({ length: 40 }, (_, i) => `Boat ${i} isn't\nlate 😀. It’s near the café.${ENDINGS[i % 6]}`).join("")}\n\n`;
const DOCUMENTS = Array.from({ length: 30 }, (_, i) =>
  i === 17 ? "{oops\n" : `${JSON.stringify({ text: `Note ${i}. It ends.`, i })}\n`,
).join("");

function corpus(files, model = ["--model", "en"]) {
  const path = scratch();
  mkdirSync(path("in/deep"), { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(path(`in/${name}`), content);
  const submit = (...flags) =>
    rootward([
      "corpus",
      "submit",
      path("in"),
      "--out",
      path("out"),
      "--shard-bytes",
      "400",
      "--threads",
      "1",
      ...model,
      ...flags,
    ]);
  const status = async () =>
    JSON.parse((await rootward(["corpus", "status", path("out"), "--json"])).stdout).corpora[0];
  return { path, submit, status, output: (name) => readFileSync(path(`out/${name}`), "utf8") };
}
const shardsParsed = ({ stderr }) => stderr.match(/^Parsed /gm)?.length ?? 0;

test("each output is that of a single parse, in a tree that mirrors the inputs", async () => {
  const files = {
    "a é.txt": PROSE,
    "deep/b.conllu": toyConllu(12).replace(/^3\t/m, "x\t"),
    "deep/c.txt.gz": gzipSync(PROSE),
    "d.jsonl": DOCUMENTS,
    "e.txt": Buffer.from(PROSE, "utf16le"),
    "empty.txt": "",
  };
  const { path, submit, status, output } = corpus({ ...files, ".hidden": "\0" }, []);
  const flags = ["--ranges", "--on-error", "keep"];
  expect((await submit(...flags)).status).toBe(0);
  for (const name of Object.keys(files)) {
    const alone = (
      await rootward(["parse", path(`in/${name}`), ...(name.endsWith(".conllu") ? flags.slice(1) : flags)])
    ).stdout;
    // A document is named by its path within the inputs.
    expect(output(name.replace(/\..*/, ".conllu")), name).toBe(alone.replace("id = c.txt", "id = deep/c.txt"));
  }
  expect(await status()).toMatchObject({ files: { total: 6, done: 6 }, passedOver: 2, secondsLeft: 0, failures: [] });
  expect((await status()).shards.total).toBeGreaterThan(15);
});

test("parts share the work, whichever ends last joins it, and nothing is done twice", async () => {
  const { path, submit, status } = corpus({ "a.txt": PROSE });
  const flags = ["--gzip", "--from", "lines"];
  const first = shardsParsed(await submit(...flags, "--part", "2/2"));
  expect([existsSync(path("out/a.conllu.gz")), (await status()).shards.done]).toEqual([false, first]);
  expect(first + shardsParsed(await submit(...flags, "--part", "1/2"))).toBe((await status()).shards.total);
  expect(gunzipSync(readFileSync(path("out/a.conllu.gz"))).toString()).toBe(
    (await rootward(["parse", path("in/a.txt"), "--from", "lines"])).stdout,
  );
  expect(shardsParsed(await submit(...flags))).toBe(0);
});

test("a changed input or a lost output is made again, and other options are refused", async () => {
  const { path, submit, output } = corpus({ "a.txt": "One day.", "b.txt": "Two days.", "c.txt": "Three." });
  await submit();
  appendFileSync(path("in/a.txt"), " And more.");
  utimesSync(path("in/b.txt"), 1, 1);
  rmSync(path("out/c.conllu"));
  expect(shardsParsed(await submit())).toBe(2);
  expect([output("a.conllu"), output("c.conllu")]).toEqual([
    expect.stringContaining("And more."),
    expect.stringContaining("Three."),
  ]);
  expect(await submit("--confidence")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("begun with confidence false, not true"),
  });
});

test("a bad shard fails alone, and is named by its line in the whole file", async () => {
  const bad = Buffer.concat([Buffer.from("Fine words here.\n\n".repeat(100)), Buffer.from("caf\xe9\n", "latin1")]);
  const { path, submit, status } = corpus({
    "bad.txt": bad,
    "good.txt": "Good.",
    "paper.pdf": `%PDF-1.7${" ".repeat(500)}`,
  });
  expect((await submit()).status).toBe(1);
  const { files, shards, failures } = await status();
  expect([files.done, shards.total - shards.done, existsSync(path("out/bad.conllu"))]).toEqual([1, 2, false]);
  expect(failures.map(({ message }) => message)).toEqual([
    expect.stringMatching(/bad.txt:201: .*--encoding/),
    expect.stringContaining("PDF"),
  ]);
});

test("a file that is mended, or a run that is told to keep, goes on from the shards that are done", async () => {
  const text = (last) => Buffer.concat([Buffer.from("Fine words here.\n\n".repeat(100)), Buffer.from(last, "latin1")]);
  const { path, submit, output } = corpus({ "a.txt": text("caf\xe9"), "b.txt": text("caf\xe9") });
  await submit();
  writeFileSync(path("in/a.txt"), text("cafe"));
  expect(shardsParsed(await submit("--on-error", "keep"))).toBe(2);
  expect(output("a.conllu")).toBe((await rootward(["parse", path("in/a.txt")])).stdout);
});

test("a broken link fails alone, and a file that is not yet cut counts as left to do", async () => {
  const { path, submit, status } = corpus({ "b.txt": "Two." });
  symlinkSync(path("nowhere"), path("in/a.txt"));
  expect([(await submit()).status, (await status()).files]).toEqual([1, { total: 2, done: 1 }]);
  writeFileSync(path("c.txt"), "Three.");
  expect((await rootward(["corpus", "submit", path("c.txt"), "--out", path("out"), "--model", "en"])).stderr).toContain(
    "are not all in there",
  );
});

test("no file of the user's is overwritten", async () => {
  const { path, submit, output } = corpus({ "a.txt": "One." });
  mkdirSync(path("out"));
  writeFileSync(path("out/a.conllu"), "mine");
  expect([(await submit()).stderr, output("a.conllu")]).toEqual([expect.stringContaining("is there already"), "mine"]);
  writeFileSync(path("in/a.jsonl"), "");
  expect((await submit()).stderr).toContain("would both become a.conllu");
});

test("a worker closes the threads that hold one corpus's model when it turns to another", async () => {
  const tickets = [];
  for (const model of ["en", "sv"]) {
    const { path, submit } = corpus({ "a.txt": "One." }, ["--model", model]);
    await submit();
    rmSync(path("out/a.conllu"));
    tickets.push({ ...readRecord(planPath(path("out"), "a.conllu")), out: path("out"), model, shard: 0 });
  }
  const { startWorkers } = nodeHost;
  const closings = [];
  const starting = vi.spyOn(nodeHost, "startWorkers").mockImplementation(async (...args) => {
    const workers = await startWorkers(...args);
    closings.push(vi.spyOn(workers, "close"));
    return workers;
  });
  onTestFinished(() => starting.mockRestore());
  const timesClosed = () => closings.map(({ mock }) => mock.calls.length);

  const runner = startShardRunner(1, () => {});
  expect(await Promise.all(tickets.map(runner.run))).toEqual([null, null]);
  expect(timesClosed()).toEqual([1, 0]);
  await runner.close();
  expect(timesClosed()).toEqual([1, 1]);
});
