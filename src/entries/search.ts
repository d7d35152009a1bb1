export { compilePattern, type Pattern } from "../trees/patterns/pattern.ts";
