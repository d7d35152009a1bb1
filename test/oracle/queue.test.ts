import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { statusOf } from "../../src/corpus/status.ts";
import { cli, run } from "../cli/run.ts";
import { startRedis } from "../corpus/redis.ts";
import { scratch } from "../node/scratch.ts";
import { lacks } from "./environment.ts";

const TEXT = Array.from(
  { length: 12_000 },
  (_, i) => `Boat ${i} isn't late. It left the café at ${i % 24}:00 with ${i % 7} crates.\n\n`,
).join("");

async function until(holds) {
  for (const deadline = Date.now() + 120_000; !holds(); await sleep(10)) expect(Date.now()).toBeLessThan(deadline);
}

describe.skipIf(lacks({ programs: ["redis-server"] }))("a corpus on a real queue", () => {
  async function setUp(files) {
    const path = scratch(files);
    const redis = await startRedis(path());
    onTestFinished(redis.kill);
    const submit = () =>
      run([
        "corpus",
        "submit",
        ...Object.keys(files).map(path),
        "--out",
        path("out"),
        "--queue",
        redis.url,
        "--shard-bytes",
        "60000",
        "--ranges",
      ]);
    const status = () => JSON.parse(run(["corpus", "status", "--queue", redis.url, "--json"]).stdout);
    function startWorker(...flags) {
      const child = spawn(process.execPath, [cli, "corpus", "work", "--queue", redis.url, "--threads", "1", ...flags], {
        stdio: "ignore",
      });
      onTestFinished(() => child.kill("SIGKILL"));
      return child;
    }
    return { path, redis, submit, status, startWorker };
  }

  test("equals a single parse, though a worker is killed in mid-shard and the server restarts", async () => {
    const { path, redis, submit, status, startWorker } = await setUp({ "a.txt": TEXT });
    submit();
    submit();
    const { queue, corpora } = status();
    expect([queue.waiting, queue.waiting > 10]).toEqual([corpora[0].shards.total, true]);

    const [doomed, survivor] = [startWorker(), startWorker()];
    const beingWritten = () =>
      readdirSync(path("out"), { recursive: true }).filter((name) => /work.*\.tmp$/.test(name));
    await until(() => statusOf(path("out")).shards.done > 0 && beingWritten().length === 2);
    doomed.kill("SIGKILL");
    await redis.kill();
    await sleep(1000);
    expect(statusOf(path("out")).files.done).toBe(0);
    await redis.start();
    await until(() => statusOf(path("out")).files.done === 1);

    run(["parse", path("a.txt"), "--ranges", "-o", path("single.conllu")]);
    expect(readFileSync(path("out/a.conllu")).equals(readFileSync(path("single.conllu")))).toBe(true);
    expect(submit().stderr).toContain("Queued 0 shards");
    survivor.kill("SIGTERM");
    expect(await once(survivor, "exit")).toEqual([0, null]);
  });

  test("a worker that lacks the shared folder stops, and leaves the shards to others", async () => {
    const { path, submit, status, startWorker } = await setUp({ "a.txt": "One.", "b.txt": "Two." });
    submit();
    renameSync(path("out"), path("unmounted"));
    expect(await once(startWorker(), "exit")).toEqual([1, null]);
    renameSync(path("unmounted"), path("out"));
    expect(await once(startWorker("--until-empty"), "exit")).toEqual([0, null]);
    expect(status().corpora[0].files).toEqual({ total: 2, done: 2 });
  });

  test("takes a user's name and password as people give them, and refuses a database that is not there", async () => {
    const { redis } = await setUp({});
    const { host, port } = new URL(redis.url);
    const acl = ["acl", "setuser", "ann", "on", ">50%off", "~*", "&*", "+@all", "-client|list"];
    expect(spawnSync("redis-cli", ["-p", port, "-a", "sesame", ...acl], { encoding: "utf8" }).stdout).toBe("OK\n");
    const status = (address, env = {}) =>
      spawnSync(process.execPath, [cli, "corpus", "status", "--queue", address], {
        encoding: "utf8",
        env: { ...process.env, ...env },
      });
    for (const { stdout } of [
      status(`redis://ann:50%off@${host}`),
      status(`redis://ann:50%25off@${host}/2`),
      status(`redis://ann@${host}`, { ROOTWARD_QUEUE_PASSWORD: "50%off" }),
    ])
      expect(stdout).toContain("0 waiting, 0 running, workers hidden");
    expect(status(`${redis.url}/99`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^Cannot use .*DB index/),
    });
    expect(status(`${redis.url}/main`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("number of a database"),
    });
  });

  test("a server that refuses to store the shards is named, with its reason", async () => {
    const { redis, submit } = await setUp({ "good.txt": "All is well." });
    spawnSync("redis-cli", ["-p", new URL(redis.url).port, "-a", "sesame", "config", "set", "maxmemory", "1"]);
    expect(submit()).toMatchObject({ status: 1, stderr: expect.stringMatching(/^The queue at .* refused .*OOM.*\n$/) });
  });

  test("a bad shard fails alone, with its cause", async () => {
    const { redis, submit, status, startWorker } = await setUp({ "bad.conllu": "1\tx\n", "good.txt": "All is well." });
    submit();
    expect(await once(startWorker("--until-empty"), "exit")).toEqual([1, null]);
    expect(status()).toMatchObject({
      queue: { waiting: 0, running: 0 },
      corpora: [{ files: { total: 2, done: 1 }, failures: [{ code: "CONLLU_COLUMNS", attempts: 1 }] }],
    });
    const { status: exit, stderr } = run(["corpus", "work", "--queue", redis.url.replace("sesame", "barley")]);
    expect([exit, stderr]).toEqual([1, expect.stringMatching(/WRONGPASS/)]);
    expect(stderr).not.toContain("barley");
  });
});
