export { checkReadable, openByteSource, readBytes, readSentences, readText } from "./read-files.ts";
export { checkWritable, writeFileAtomically } from "./write-files.ts";
