import { defineConfig } from "vitest/config";
import { peggyPlugin } from "./scripts/peggy-plugin.js";

export default defineConfig({
  plugins: [peggyPlugin],
  test: {
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/oracle/**"], testTimeout: 60_000 },
      },
      {
        extends: true,
        test: { name: "oracle", include: ["test/oracle/**/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
