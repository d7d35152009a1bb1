export { checkReadable, openByteSource, readBytes, readInput, readSentences, readText } from "./read-files.ts";
export { checkWritable, isSameFile, writeFileAtomically } from "./write-files.ts";
