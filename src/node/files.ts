// What the commands and the server need of files and bytes.
export { decodeFile, encodingNamed } from "./encodings.ts";
export {
  checkReadable,
  displayName,
  openByteSource,
  readAbbreviationFile,
  readBytes,
  readInput,
  readSentences,
  readText,
  startOf,
} from "./read-files.ts";
export { checkWritable, isSameFile, writeFileAtomically } from "./write-files.ts";
