import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/node/package.ts";
import builds from "../../tsdown.config.ts";

test("every package whose code is copied into dist/ has its licence there", () => {
  const bundled = builds.flatMap(({ deps }) => deps.onlyBundle);
  expect(bundled).toContain("saxes");
  expect(bundled.filter((name) => !existsSync(packagePath("dist/licenses", name)))).toEqual([]);
});
