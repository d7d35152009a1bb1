import { spawn } from "node:child_process";
import { once } from "node:events";
import { cli } from "../cli/run.ts";

/** Starts `rootward serve` on a free loopback port. `stop` resolves to its exit status. */
export async function startServer(args = [], command = cli) {
  const child = spawn(process.execPath, [command, "serve", "--port", "0", "--threads", "1", ...args]);
  const exited = once(child, "exit").then(([status]) => status);
  let log = "";
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (/http:\S+\n/.test(log)) resolve(/http:\S+/.exec(log)[0]);
    });
    exited.then(() => reject(new Error(log)));
  });
  return { url, pid: child.pid, stop: () => child.kill("SIGTERM") && exited };
}
