// Names a binary file for the message that refuses it.
import { type FileKind, SAVE_AS_TEXT } from "./file-kinds.ts";

const ARCHIVE = /^(?:zip|tar|gz|tar\.gz|bz2|xz|zst|7z|rar|lz4?)$/;

function remedyFor(ending: string, mime: string): string {
  if (ARCHIVE.test(ending)) return "Unpack it first.";
  if (mime.includes("sheet")) return "Save it as CSV first.";
  return /^(?:cfb|epub)$/.test(ending) || mime.includes("document") ? SAVE_AS_TEXT : "Check the file's name.";
}

/** The kind of file that begins with these bytes, if it is a known binary one. */
export async function binaryKind(start: Uint8Array): Promise<FileKind | undefined> {
  // Some signatures are two letters, which would make a bitmap of a text that begins with "BMW".
  if (!start.some((byte) => byte < 0x09)) return undefined;
  const { fileTypeFromBuffer } = await import("file-type");
  // The start of an archive may end in the middle of an entry, which the library takes for damage.
  const type = await fileTypeFromBuffer(start).catch(() => undefined);
  if (!type || /^text\/|\/xml$/.test(type.mime)) return undefined;
  const name = type.ext === "cfb" ? "an old Office document" : `a .${type.ext} file`;
  return { name, remedy: remedyFor(type.ext, type.mime) };
}
