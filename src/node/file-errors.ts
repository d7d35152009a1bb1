import { lstatSync } from "node:fs";
import { RootwardError } from "../document/errors.ts";

const NO_PERMISSION = "permission is denied. Check the permissions of the file and its folder.";

const EXPLANATIONS: Record<string, string> = {
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EISDIR: "it is a folder. Name a file.",
  ENOTDIR: "a part of the path is a file, not a folder. Check the path.",
  ENAMETOOLONG: "the name is too long. Choose a shorter one.",
  ELOOP: "its symbolic links go round in a circle. Check where they point.",
  ENOSPC: "the disk is full. Free some space, or write to another disk.",
  EDQUOT: "the disk quota is used up. Free some space, or write to another disk.",
  EFBIG: "the file would be larger than the system allows. Write to another disk, or compress it as .gz.",
  EROFS: "the disk is read-only. Write to another disk.",
};

const NOT_FOUND = {
  read: "there is no such file. Check the path.",
  write: "its folder does not exist. Create the folder, or check the path.",
};

type Action = keyof typeof NOT_FOUND;

function missing(action: Action, path: string): string {
  const isLink = action === "read" && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? "it is a link to a file that does not exist. Mend or remove the link." : NOT_FOUND[action];
}

/** The error for a system error code such as `ENOENT`. */
export function fileError(action: Action, path: string, code: string, cause?: Error): RootwardError {
  const explanation = code === "ENOENT" ? missing(action, path) : (EXPLANATIONS[code] ?? `${cause?.message ?? code}.`);
  const message = `Cannot ${action} ${path || '""'}: ${explanation}`;
  return new RootwardError(action === "read" ? "FILE_UNREADABLE" : "FILE_UNWRITABLE", message, { cause });
}

/** Puts a failed system call into plain words. Any other error is returned as it is. */
export function explained(error: unknown, action: Action, path: string): unknown {
  if (!(error instanceof Error)) return error;
  const { code, syscall }: NodeJS.ErrnoException = error;
  return code && syscall ? fileError(action, path, code, error) : error;
}
