import { defineConfig } from "vitest/config";
import { peggyPlugin } from "./scripts/peggy-plugin.js";
import { V8_FLAGS } from "./test/v8-flags.ts";

/** These replace modules, so each needs a process of its own. The others share theirs, and so its compiled code. */
const MOCKING = ["test/node/{kernels,cores,large}.test.ts", "test/models/gradients.test.ts"];
const unit = {
  testTimeout: 60_000,
  // A larger young generation spares most of the collections.
  execArgv: [...V8_FLAGS, "--min-semi-space-size=32", "--max-semi-space-size=64"],
  // Node reads such certificates at every start, and the tests start it hundreds of times without needing any.
  env: { NODE_EXTRA_CA_CERTS: "" },
};

export default defineConfig({
  plugins: [peggyPlugin],
  test: {
    projects: [
      {
        extends: true,
        test: {
          ...unit,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/oracle/**", ...MOCKING],
          isolate: false,
        },
      },
      { extends: true, test: { ...unit, name: "unit-mocking", include: MOCKING } },
      {
        extends: true,
        test: { name: "oracle", include: ["test/oracle/**/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
