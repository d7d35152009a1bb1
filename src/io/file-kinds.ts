// Files that are no text although their first bytes may pass for it.
import { byteString } from "./bytes.ts";

export interface FileKind {
  name: string;
  remedy: string;
}

export const SAVE_AS_TEXT = "Save it as plain text first.";

const SIGNATURES: [signature: RegExp, kind: FileKind][] = [
  [/^%PDF-/, { name: "a PDF document", remedy: SAVE_AS_TEXT }],
  [/^\{\\rtf/, { name: "an RTF document", remedy: SAVE_AS_TEXT }],
  [/^version https:\/\/git-lfs/, { name: "a Git LFS pointer", remedy: "Fetch the file with git lfs pull." }],
  [/^.{5}\0{3}\{"/s, { name: "a safetensors model", remedy: "Check the order of the arguments." }],
];

/** What a file is, if it opens with one of these signatures. Other kinds show themselves by bytes that are no text. */
export function foreignKind(start: Uint8Array): FileKind | undefined {
  const opening = byteString(start.subarray(0, 32));
  return SIGNATURES.find(([signature]) => signature.test(opening))?.[1];
}
