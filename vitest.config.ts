import { defineConfig } from "vitest/config";
import { peggyPlugin } from "./scripts/peggy-plugin.js";

/** These replace modules, so each needs a process of its own. The others share theirs, and so its compiled code. */
const MOCKING = ["test/node/{kernels,cores}.test.ts", "test/models/gradients.test.ts"];
/** Node reads such certificates at every start, and the tests start it hundreds of times without needing any. */
const unit = { testTimeout: 60_000, env: { NODE_EXTRA_CA_CERTS: "" } };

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
