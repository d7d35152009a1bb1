import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

/** A real server on a free loopback port, with a password and an append-only file in `folder`. */
export async function startRedis(folder) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  let child = null;
  async function start() {
    const flags = { bind: "127.0.0.1", port, dir: folder, appendonly: "yes", requirepass: "sesame" };
    child = spawn(
      "redis-server",
      Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]),
    );
    await new Promise((resolve, reject) => {
      child.stdout.on("data", (text) => /Ready to accept/.test(text) && resolve());
      child.on("error", reject).on("exit", () => reject(new Error("redis-server stopped.")));
    });
  }
  const kill = () => child.kill("SIGKILL") && once(child, "exit");
  await start();
  return { url: `redis://:sesame@127.0.0.1:${port}`, start, kill };
}
