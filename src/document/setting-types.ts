import * as z from "zod";

// The upper bounds are far above any real model. They stop a corrupt file from asking for endless layers or memory.
export const size = (value: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(8192).default(value);
/** An optional size is a size or count whose value 0 turns that part of the model off. */
export const optionalSize = (value: number): z.ZodDefault<z.ZodInt> => z.int().min(0).max(8192).default(value);
export const layerCount = (value: number): z.ZodDefault<z.ZodInt> => z.int().min(0).max(32).default(value);
export const probability = (value: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).lt(1).default(value);
export const flag = (value: boolean): z.ZodDefault<z.ZodBoolean> => z.boolean().default(value);
export const languageCode: z.ZodString = z.string().regex(/^[a-z]{2,3}$/, "expected an ISO 639 code, such as en");

/** Groups settings under one name. Each of them has a default, so the whole group may be left out. */
export function group<Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape, z.core.$strict>> {
  return z.strictObject(shape).prefault({} as never);
}
