// What the command does to its process: how it stops, and how much memory it takes.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { cli } from "./run.ts";

/** Runs `rootward parse` on one thread, after the given script has run in its process. */
function parseAfter(script, args, input) {
  const preload = scratch({ "preload.cjs": script })("preload.cjs");
  const command = ["--require", preload, cli, "parse", "--threads", "1", ...args];
  return spawnSync(process.execPath, command, { input, encoding: "utf8" });
}

test.skipIf(process.platform === "win32").each(["SIGINT", "SIGTERM"])(
  "%s in the middle of the first job of parse -o ends it at once, and leaves no file",
  (signal) => {
    // The word stands alone only within the job. Only a process that outlives the signal waits, and then complains.
    const script = `const { toLowerCase } = String.prototype;
    String.prototype.toLowerCase = function () {
      if (String(this) === "Zyzzyva") {
        process.kill(process.pid, "${signal}");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10_000);
        process.reallyExit(9);
      }
      return toLowerCase.call(this);
    };`;
    const path = scratch();
    expect(parseAfter(script, ["-o", path("out.conllu")], "We saw Zyzzyva there.")).toMatchObject({ signal });
    expect(readdirSync(path())).toEqual([]);
  },
);

test("one given label in a sentence of 1,500 words takes little more memory than none", () => {
  const forms = "the ferry leaves at noon and".split(" ");
  const row = (_, at) => `${at + 1}\t${forms[at % forms.length]}\t_\t_\t_\t_\t_\t${at === 1 ? "obl" : "_"}\t_\t_\n`;
  const input = `${Array.from({ length: 1500 }, row).join("")}\n`;
  const script = 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS / 1024));';
  const [free, kept] = [[], ["--keep", "deprel"]].map((args) => parseAfter(script, args, input));
  const megabytesOf = ({ stderr }) => Number(/peak (.*)/.exec(stderr)[1]);
  expect(kept.stdout).toMatch(/^2\tferry\t.*\tobl\t/m);
  // A table of every label's score for every pair of words takes over 400 MB.
  expect(megabytesOf(kept) - megabytesOf(free)).toBeLessThan(200);
});
