import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** Makes a folder with the given files that lasts for one test, or until another hook. Returns a function from a name to its path. */
export function scratch(files = {}, onFinished = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "rootward-"));
  onFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return (name = "") => join(folder, name);
}
