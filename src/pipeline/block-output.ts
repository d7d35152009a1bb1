export { sentencesIn } from "./column-output.ts";
