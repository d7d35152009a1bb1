// Usage: npm run fuzz -- conllu|documents|vectors|model [MINUTES] [FIRST_SEED]
import { fuzzOnce, TARGETS } from "./targets.ts";

const SLOW_MS = 5000;

const [target, minutes = "10", firstSeed = "1"] = process.argv.slice(2);
if (!Object.hasOwn(TARGETS, target)) throw new Error(`Name a reader: ${Object.keys(TARGETS).join(", ")}.`);
const outcomes = {};
let bugs = 0;
for (let seed = Number(firstSeed); process.uptime() < 60 * Number(minutes) && bugs < 20; seed++) {
  const began = performance.now();
  try {
    const outcome = await fuzzOnce(target, seed);
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    if (performance.now() - began > SLOW_MS) throw new Error(`Seed ${seed} of ${target} took over ${SLOW_MS} ms.`);
  } catch (error) {
    bugs++;
    console.error(error.message.slice(0, 1000), error.cause?.stack.match(/\n +at .*/)?.[0] ?? "");
  }
}
console.log(outcomes, `${bugs} bugs in ${Math.round(process.uptime())} s`);
process.exitCode = Number(bugs > 0);
