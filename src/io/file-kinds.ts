import { byteString } from "./bytes.ts";

const SIGNATURE_BYTES = 4096;

export interface FileKind {
  name: string;
  remedy: string;
}

const EXPORT = "Save it as plain text first.";
const UNPACK = "Unpack it first.";

/** Files that people bring by mistake. The first match counts. */
const KINDS: [matches: (start: string) => boolean, name: string, remedy: string][] = [
  [(start) => start.startsWith("%PDF-"), "a PDF document", EXPORT],
  [(start) => start.startsWith("{\\rtf"), "an RTF document", EXPORT],
  [(start) => start.startsWith("\xd0\xcf\x11\xe0"), "a Word or Excel document", EXPORT],
  [(start) => isZip(start) && start.includes("word/"), "a Word document", EXPORT],
  [
    (start) => isZip(start) && start.includes("xl/"),
    "an Excel workbook",
    "Save it as CSV or tab-separated text first.",
  ],
  [(start) => isZip(start) && start.includes("[Content_Types]"), "a Word or other Office document", EXPORT],
  [(start) => isZip(start) && start.includes("opendocument"), "an OpenDocument file", EXPORT],
  [isZip, "a zip archive", UNPACK],
  [(start) => start.startsWith("ustar", 257) && start.includes("\0"), "a tar archive", UNPACK],
  [(start) => start.startsWith("\x1f\x8b\x08"), "a gzip file", UNPACK],
  [(start) => /^BZh\d1AY/.test(start), "a bzip2 file", UNPACK],
  [(start) => start.startsWith("\xfd7zXZ"), "an xz file", UNPACK],
  [(start) => start.startsWith("\x28\xb5\x2f\xfd"), "a Zstandard file", UNPACK],
  [(start) => start.startsWith("7z\xbc\xaf"), "a 7-Zip archive", UNPACK],
  [(start) => start.startsWith("\x89PNG") || start.startsWith("\xff\xd8\xff"), "an image", "Check the file's name."],
  [(start) => start.startsWith("\xba\x16\x4f\x2f"), "a fastText model", "For word vectors, use its .vec file."],
  [(start) => start.startsWith("version https://git-lfs"), "a Git LFS pointer", "Fetch the file with git lfs pull."],
];

function isZip(start: string): boolean {
  return start.startsWith("PK\x03\x04");
}

/** What a file is, if its first bytes show it to be something that no reader here takes. */
export function foreignKind(firstBytes: Uint8Array): FileKind | undefined {
  const start = byteString(firstBytes.subarray(0, SIGNATURE_BYTES));
  const found = KINDS.find(([matches]) => matches(start));
  return found && { name: found[1], remedy: found[2] };
}
