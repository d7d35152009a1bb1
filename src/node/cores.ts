import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

/** Where versions 2 and 1 of Linux's control groups state the processor time that may be used, and in what period. */
const QUOTA_FILES = [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]];

function quotaIn(paths: readonly string[]): number {
  try {
    const [quota, period] = paths.flatMap((path) => readFileSync(path, "utf8").trim().split(" ")).map(Number);
    // No limit is written as "max" or −1.
    return quota > 0 && period > 0 ? Math.ceil(quota / period) : Infinity;
  } catch {
    return Infinity;
  }
}

/** Node 20 counts the machine's cores even in a container that may use only a share of them. */
export const usableCores = (controlGroup = "/sys/fs/cgroup"): number =>
  Math.min(
    availableParallelism(),
    ...QUOTA_FILES.map((files) => quotaIn(files.map((file) => join(controlGroup, file)))),
  );
