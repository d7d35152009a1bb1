// The built package, as a side of bench/text.ts and bench/threads.ts. Each line in is a text in JSON.
import { createWriteStream } from "node:fs";
import { devNull } from "node:os";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { loadParser } from "../dist/index.js";

const [model, backend, order, threads] = process.argv.slice(2);
const parser = await loadParser(model, { backend });
for await (const line of createInterface({ input: process.stdin })) {
  const text = JSON.parse(line);
  const [began, usage, loop] = [performance.now(), process.cpuUsage(), performance.eventLoopUtilization()];
  const conllu = parser.parseToConllu(text, { threads: Number(threads), order: Number(order) });
  await pipeline(conllu, createWriteStream(devNull));
  const seconds = (performance.now() - began) / 1000;
  const { user, system } = process.cpuUsage(usage);
  const mainShare = (1000 * performance.eventLoopUtilization(loop).active) / (user + system);
  console.log(JSON.stringify({ seconds, mainShare, megabytes: process.resourceUsage().maxRSS / 1024 }));
}
