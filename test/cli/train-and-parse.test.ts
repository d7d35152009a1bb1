import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { TINY, toyConllu } from "../toy-treebank.ts";
import { cli, rootward } from "./run.ts";

function workspace() {
  const path = scratch({
    "train.conllu.gz": gzipSync(toyConllu(100, 1)),
    "dev.conllu": toyConllu(20, 2),
    "test.conllu": toyConllu(30, 3),
    "tiny.json": JSON.stringify({ ...TINY, "segmenter.batches": 10 }),
  });
  const data = ["--train", path("train.conllu.gz"), "--dev", path("dev.conllu"), "--config", path("tiny.json")];
  return { path, train: (name, ...more) => ["train", ...data, "--out", path(name), "--max-batches", "100", ...more] };
}

test("train, parse, evaluate and info", async () => {
  const { path, train } = workspace();
  const trained = await rootward(train("toy.safetensors", "--threads", "2"));
  expect(trained).toMatchObject({ status: 0, stdout: "" });
  expect(trained.stderr).toMatch(/batch 50, [\d,]+ words\/s, LAS [\d.]+, .* left[\s\S]*Saved/);
  const model = ["--model", path("toy.safetensors")];

  expect(await rootward(["parse", ...model, path("test.conllu"), "-o", path("parsed.conllu")])).toMatchObject({
    status: 0,
    stderr: "",
  });
  const scores = JSON.parse(
    (await rootward(["evaluate", "--json", path("test.conllu"), path("parsed.conllu")])).stdout,
  );
  expect(scores.systems[0].metrics.LAS.f1).toBeGreaterThan(90);

  const piped = await rootward(
    ["parse", ...model, "--from", "horizontal", "--backend", "wasm"],
    "the gull sees the ferry .\n",
  );
  expect(piped.stdout).toMatch(
    /^# sent_id = 1-1-1\n# text = the gull sees the ferry \.\n.*\n2\tgull\t_\tNOUN\t_\tNumber=Sing\t3\tnsubj/,
  );

  const enhanced = "1\tsees\t_\t_\t_\t_\t_\t_\t0:root\t_\n\n".repeat(2);
  expect((await rootward(["parse", ...model], enhanced)).stderr.match(/DEPS and empty nodes/g)).toHaveLength(1);
  expect(await rootward(["parse", ...model, "--keep", "deps"], enhanced)).toMatchObject({
    stderr: "",
    stdout: expect.stringContaining("0:root"),
  });

  const { model: described } = JSON.parse((await rootward(["info", "--json", path("toy.safetensors")])).stdout);
  expect(described.data).toEqual({
    train: ["train.conllu.gz"],
    dev: "dev.conllu",
    vectors: null,
    silver: [],
    init: null,
  });
  expect((await rootward(["info", "--backend", "wasm"])).stdout).toMatch(/Back end +wasm/);
});

test.skipIf(process.platform === "win32").each([
  ["SIGINT", [130, null], "2", []],
  ["SIGKILL", [null, "SIGKILL"], "1", ["--set", "checkpointMinutes=0"]],
])("a run that %s ends resumes to the same model", async (signal, exit, threads, more) => {
  const { path, train } = workspace();
  const options = [
    "--threads",
    threads,
    ..."--set evaluateEvery=10 --set segmenter.batches=2 --max-batches 21".split(" "),
  ];
  expect((await rootward(train("whole.safetensors", ...options))).status).toBe(0);
  // The child signals itself as it reports that batch. A signal from here might come when the run was over.
  const hook = `process.stderr.write = (line) => line.includes("batch 10,") && process.kill(process.pid, "${signal}");`;
  const preload = ["--import", `data:text/javascript,${encodeURIComponent(hook)}`];
  const child = spawn(process.execPath, [...preload, cli, ...train("broken.safetensors", ...options, ...more)]);
  expect(await once(child, "exit")).toEqual(exit);
  expect(existsSync(path("broken.safetensors"))).toBe(false);
  expect((await rootward(train("broken.safetensors", ...options, "--resume"))).stderr).toMatch(
    /from the checkpoint at batch \d+/,
  );
  expect(readFileSync(path("broken.safetensors")).equals(readFileSync(path("whole.safetensors")))).toBe(true);
});

test.each([
  [["train", "--out", "m.safetensors"], 2, /--train is required/],
  [["train", "--print-config", "--set", "dropuot=0.1"], 2, /Did you mean dropout\?/],
  [["train", "--print-config", "--set", "dropout"], 2, /KEY=VALUE/],
  [["train", "--print-config", "--max-batches", "many"], 2, /must be a number/],
  [["parse", "--model", "none.safetensors"], 1, /none\.safetensors/],
  [["info", cli], 1, /cli\.js/],
])("%j exits with %i and no stack trace", async (args, status, message) => {
  const result = await rootward(args, "");
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});
