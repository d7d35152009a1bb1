// Measures a whole process, from its start to its exit. It needs taskset and GNU time, and `sharesOf` needs perf.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export type Cost = Record<"seconds" | "processorSeconds" | "megabytes", number>;

// Node would spend 50 ms of its start on reading any further certificates that this machine names.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: "", OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };

function run([program, ...rest]: readonly string[]): Record<"stdout" | "stderr", string> {
  const result = spawnSync(program, rest, { env, encoding: "utf8", maxBuffer: 2 ** 29 });
  if (result.status !== 0) throw new Error(`${[program, ...rest].join(" ")} failed: ${result.error ?? result.stderr}`);
  return result;
}

/** The process is held to the first cores, with its compiler and its garbage collector. */
export const onCores = (cores: number): string[] => ["taskset", "--cpu-list", `0-${cores - 1}`];

export function measure(command: readonly string[], cores: number): Cost & { stdout: string } {
  const start = performance.now();
  const { stdout, stderr } = run(["time", "-f", "%U %S %M", ...onCores(cores), ...command]);
  const seconds = (performance.now() - start) / 1000;
  const [user, system, kilobytes] = String(stderr.trim().split("\n").at(-1)).split(" ").map(Number);
  return { seconds, processorSeconds: user + system, megabytes: kilobytes / 1024, stdout };
}

/** A folder that goes when the benchmark ends. */
export const scratch = mkdtempSync(join(tmpdir(), "rootward-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** A sample counts for the first of these that is anywhere in its stack. */
const PARTS = {
  compiler: /internal::(?:compiler|maglev)::|OptimizingCompile/,
  collector: /Scaveng|MarkCompact|MinorMark|ConcurrentMarking|IncrementalMarking|Sweeper|Evacuat|Heap::Collect/,
  kernels: /\.node\)/,
  "the rest": /^/,
};

/** Gives each part's share of the processor time. V8's own profiler does not see the threads of the first two. */
export function sharesOf(command: readonly string[], cores: number): Record<string, number> {
  const file = join(scratch, "perf.data");
  run([..."perf record -q -N -B -g -e cpu-clock -F 250 -o".split(" "), file, ...onCores(cores), ...command]);
  const stacks = run(["perf", "script", "-i", file, "-F", "ip,sym,dso", "--no-inline"])
    .stdout.trim()
    .split(/\n\s*\n/);
  const shares = Object.fromEntries(Object.keys(PARTS).map((part) => [part, 0]));
  for (const stack of stacks) {
    const [part] = Object.entries(PARTS).find(([, pattern]) => pattern.test(stack)) as [string, RegExp];
    shares[part] += 1 / stacks.length;
  }
  return shares;
}
