// The built command line, as a process to be measured. Memory is read from Linux's /proc.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { packagePath } from "../src/node/package.ts";

export const CLI = packagePath("dist", "cli.js");

export async function rootward(...words: (string | number)[]): Promise<void> {
  const [status] = await once(spawn(process.execPath, [CLI, ...words.map(String)], { stdio: "ignore" }), "exit");
  if (status !== 0) throw new Error(`rootward ${words.join(" ")} failed.`);
}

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
