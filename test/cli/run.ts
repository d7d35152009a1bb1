import { spawnSync } from "node:child_process";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";

export const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Starts the command as a process, for tests in which the process is the point. */
export const run = (args, input?) => spawnSync(process.execPath, [cli, ...args], { input, encoding: "utf8" });

/** Runs the command in this process, which is far quicker. Await each call before the next. */
export async function rootward(args, input: string | Uint8Array = "", streams = {}) {
  const { runProgram } = await import("../../src/cli/program.ts");
  const printed = { stdout: "", stderr: "" };
  const [stdout, stderr] = Object.keys(printed).map(
    (name) =>
      new Writable({
        write(chunk, _encoding, done) {
          printed[name] += chunk;
          done();
        },
      }),
  );
  const status = await runProgram(args, { stdin: Readable.from([Buffer.from(input)]), stdout, stderr, ...streams });
  return { status, ...printed };
}
