export { checkReadable, openByteSource, readBytes, readSentences, readText } from "./read-files.ts";
export { checkWritable, isSameFile, writeFileAtomically } from "./write-files.ts";
