export { compilePattern, type Match, type MatchOptions, type Pattern } from "../trees/patterns/pattern.ts";
