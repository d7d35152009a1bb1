// The built command line, as a process to be measured. Memory is read from Linux's /proc.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { packagePath } from "../src/node/package.ts";

export const CLI = packagePath("dist", "cli.js");

type Words = (string | number)[];

async function succeed(...words: Words): Promise<void> {
  const [command, ...rest] = words.map(String);
  const [status] = await once(spawn(command, rest, { stdio: "ignore" }), "exit");
  if (status !== 0) throw new Error(`${words.join(" ")} failed.`);
}

export const rootward = (...words: Words): Promise<void> => succeed(process.execPath, CLI, ...words);
export const rootwardOn = (core: number, ...words: Words): Promise<void> =>
  succeed("taskset", "--cpu-list", core, process.execPath, CLI, ...words);

/** 0 once the process has gone. */
function megabytesOf(field: string, pid?: number): number {
  try {
    return Number(RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

export const peakMegabytes = (pid?: number): number => megabytesOf("VmHWM", pid);
export const residentMegabytes = (pid?: number): number => megabytesOf("VmRSS", pid);
