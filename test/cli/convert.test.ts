import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { treebank } from "../formats/support.ts";
import { scratch } from "../node/scratch.ts";
import { cli, rootward } from "./run.ts";

const start = (args) => spawn(process.execPath, [cli, ...args]);

test("standard input goes to standard output", async () => {
  expect(await rootward(["convert"], gzipSync(treebank))).toMatchObject({ status: 0, stdout: treebank, stderr: "" });
  expect(await rootward(["convert"], "")).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

test("files are joined, in the format that the output's name shows", async () => {
  const path = scratch({ words: Buffer.from("caf\xe9 noir", "latin1") });
  const options = ["--from", "horizontal", "--encoding", "latin1", "-o", path("out.jsonl.gz")];
  expect((await rootward(["convert", path("words"), "-", ...options], "tea")).status).toBe(0);
  const lines = String(gunzipSync(readFileSync(path("out.jsonl.gz"))))
    .trimEnd()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: "1-1-1", text: "café noir" },
    { id: "1-1-2", text: "tea" },
  ]);
});

test("the output may be the input", async () => {
  const file = scratch({ in: treebank.replaceAll("\n", "\r\n").repeat(500) })("in");
  expect((await rootward(["convert", file, "-o", file])).status).toBe(0);
  expect(readFileSync(file, "utf8")).toBe(treebank.repeat(500));
});

test("bad input ends the run with its message alone, after the good sentences", async () => {
  const { status, stdout, stderr } = await rootward(["convert"], `${treebank}1\tshort\n`);
  expect([status, stdout]).toEqual([1, treebank]);
  expect(stderr).toMatch(/^<stdin>:21: the line has 2 columns.*\n$/);
});

test("a missing file is reported before any work", async () => {
  const path = scratch({ in: treebank });
  expect(await rootward(["convert", path("in"), path("missing")])).toMatchObject({ status: 1, stdout: "" });
});

test.each([
  [[], /Usage/],
  [["convrt"], /Did you mean convert/],
  [["convert", "--form", "conllu"], /Did you mean --from/],
  [["convert", "--to", "docx"], /Allowed choices/],
  [["convert", "--encoding", "klingon"], /no encoding called "klingon"/],
  [["convert", "-", "-"], /only once/],
])("%j is wrong usage", async (args, message) => {
  expect(await rootward(args, "")).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("--version is the package's", async () => {
  expect(await rootward(["--version"])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
});

test("a sentence is answered while the input stays open", async () => {
  const child = start(["convert", "--from", "horizontal", "--to", "vertical"]);
  child.stdin.write("Ferries leave\n");
  const [answer] = await once(child.stdout, "data");
  child.stdin.end();
  expect(String(answer)).toBe("Ferries\nleave\n\n");
});

test("a closed pipe ends the run quietly", async () => {
  const child = start(["convert", scratch({ in: treebank.repeat(5000) })("in")]);
  child.stdout.once("data", () => child.stdout.destroy());
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([status, errors.join("")]).toEqual([0, ""]);
});

describe.skipIf(process.platform === "win32")("the old output, and nothing else, is left", () => {
  test.each(["SIGINT", "SIGTERM"])("after %s", async (signal) => {
    const path = scratch({ out: "old" });
    const child = start(["convert", "-o", path("out")]);
    await expect.poll(() => readdirSync(path()), { timeout: 30_000 }).toHaveLength(2);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    expect([readdirSync(path()), readFileSync(path("out"), "utf8")]).toEqual([["out"], "old"]);
  });

  test("when the disk takes no more", () => {
    const path = scratch({ out: "old" });
    const args = ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, cli, "convert", "-o", path("out")];
    const result = spawnSync("sh", args, { input: treebank.repeat(20), encoding: "utf8" });
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/^Cannot write .*out: .*\n$/) });
    expect([readdirSync(path()), readFileSync(path("out"), "utf8")]).toEqual([["out"], "old"]);
  });
});
