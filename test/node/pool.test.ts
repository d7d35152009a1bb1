import { getEventListeners } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/node/package.ts";
import { startPool } from "../../src/node/pool.ts";
import { scratch } from "./scratch.ts";

/** A pool of one thread, which cannot start while the file `broken` exists. */
function poolWith(body) {
  const path = scratch();
  const guard = `import { existsSync } from "node:fs"; if (existsSync(${JSON.stringify(path("broken"))})) throw new Error("No start.");`;
  writeFileSync(path("worker.mjs"), `${guard} export default ({ task, cancelled }) => { ${body} };`);
  const pool = startPool({ script: relative(packagePath("dist"), path("worker.mjs")), threads: 1 });
  onTestFinished(pool.close);
  return { pool, broken: path("broken") };
}

test("tasks fail while no thread can start, and run again once one can", async () => {
  const { pool, broken } = poolWith('if (task === "die") process.exit(1); return { result: task };');
  expect(await pool.run("first", null)).toBe("first");
  writeFileSync(broken, "");
  const fates = await Promise.allSettled(["die", "waiting", "waiting too"].map((task) => pool.run(task, null)));
  expect(fates.map(({ status }) => status)).toEqual(["rejected", "rejected", "rejected"]);
  await expect(pool.run("later", null)).rejects.toThrow();
  rmSync(broken);
  const again = () => pool.run("last", null);
  // The pool that could not start may still be closing.
  expect(await again().catch(again)).toBe("last");
});

test("a running task sees an abort, and its thread lives on", async () => {
  const { pool } = poolWith(
    "while (cancelled && Atomics.load(cancelled, 0) === 0); return { result: (globalThis.tasks = (globalThis.tasks ?? 0) + 1) };",
  );
  const stop = new AbortController();
  const running = pool.run("spin", null, stop.signal);
  stop.abort();
  await expect(running).rejects.toBe(stop.signal.reason);
  expect(await pool.run("next", null)).toBe(2);
});

test("waiting tasks begin in the order in which they came", async () => {
  const { pool } = poolWith("return { result: (globalThis.tasks = (globalThis.tasks ?? 0) + 1) };");
  const turns = [1, 2, 3, 4, 5, 6];
  expect(await Promise.all(turns.map(() => pool.run("count", null)))).toEqual(turns);
});

test("a pool that is closed starts no more threads", async () => {
  const { pool } = poolWith("return { result: task };");
  await pool.close();
  await expect(pool.run("late", null)).rejects.toThrow("closed");
});

test("any number of tasks on one signal give it one listener", async () => {
  const [{ pool }, { signal }] = [poolWith("return { result: task };"), new AbortController()];
  const tasks = Array.from({ length: 16 }, () => pool.run("task", null, signal));
  expect(getEventListeners(signal, "abort")).toHaveLength(1);
  await Promise.all(tasks);
});
