// Settings are nested objects, whose leaves are named by dotted keys such as `encoder.size`.
import * as z from "zod";
import { editDistance } from "./edit-distance.ts";
import { UsageError } from "./errors.ts";

export type SettingValues = Readonly<Record<string, unknown>>;

const isGroup = (value: unknown): value is SettingValues =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function flatten(values: SettingValues, prefix = ""): [key: string, value: unknown][] {
  return Object.entries(values).flatMap(([name, value]): [string, unknown][] =>
    isGroup(value) ? flatten(value, `${prefix}${name}.`) : value === undefined ? [] : [[prefix + name, value]],
  );
}

/** Lays each of `layers` over `base`, which must already have every key that they name. */
export function override(base: object, ...layers: SettingValues[]): SettingValues {
  const result = structuredClone(base) as Record<string, unknown>;
  const known = flatten(result).map(([key]) => key);
  for (const [key, value] of layers.flatMap((layer) => flatten(layer))) {
    if (!known.includes(key)) throw unknownSetting(key, known);
    const path = key.split(".");
    const group = path.slice(0, -1).reduce((outer, name) => outer[name] as Record<string, unknown>, result);
    group[path[path.length - 1]] = value;
  }
  return result;
}

const shown = (value: unknown): string | undefined =>
  (value instanceof RegExp || typeof value === "bigint" ? String(value) : JSON.stringify(value))?.slice(0, 60);

/** Throws a UsageError that names the key at fault. `what` says what kind of key it is. */
export function validate<T>(schema: z.ZodType<T>, values: unknown, what: "setting" | "option"): T {
  const code = what === "setting" ? "BAD_SETTING" : "BAD_OPTION";
  let result: z.ZodSafeParseResult<T>;
  try {
    // Compiling a parser for each schema would take longer than all the parsing that it does.
    result = schema.safeParse(values, { reportInput: true, jitless: true });
  } catch (cause) {
    // Zod overflows the stack when it gathers a hundred thousand faults.
    if (!(cause instanceof RangeError)) throw cause;
    throw new UsageError(code, `A list among the ${what}s has a great many items of the wrong type.`, { cause });
  }
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue.code === "unrecognized_keys") {
    const known = schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
    throw new UsageError(code, `There is no ${what} ${issue.keys[0]}.${suggestion(issue.keys[0], known)}`);
  }
  const problem = issue.message.replace(/^[^:]*: |, received undefined$/g, "");
  const given = issue.input === undefined ? "is missing" : `cannot be ${shown(issue.input)}`;
  const key = issue.path.filter((step) => typeof step === "string").join(".");
  throw new UsageError(code, `The ${key ? `${what} ${key}` : `${what}s`} ${given}: ${problem}.`);
}

function unknownSetting(key: string, known: readonly string[]): UsageError {
  const members = known.filter((other) => other.startsWith(`${key}.`));
  const hint = members.length > 0 ? ` It is a group: ${members.join(", ")}.` : suggestion(key, known);
  return new UsageError(
    "BAD_SETTING",
    `There is no setting ${key}.${hint} Each preset has its own, which \`rootward train --preset NAME --print-config\` lists.`,
  );
}

function suggestion(key: string, known: readonly string[]): string {
  const distances = known.map((other) => editDistance(key.toLowerCase(), other.toLowerCase()));
  const least = Math.min(...distances);
  return least <= Math.min(3, key.length / 2) ? ` Did you mean ${known[distances.indexOf(least)]}?` : "";
}
