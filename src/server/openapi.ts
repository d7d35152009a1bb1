// The JSON route's request, and the description of the routes that is made from it.
import * as z from "zod";
import { TEXT_FORMATS } from "../document/text-document.ts";

const elementNames = z.array(z.string()).max(100);

export const parseRequest = z.strictObject({
  text: z.string().optional().describe("Raw text. Give this or `sentences`."),
  sentences: z
    .array(z.array(z.string().regex(/^[^\t\n\r]+$/, "expected a word, with no tab or line break")))
    .optional()
    .describe("The words of each sentence."),
  model: z.string().optional().describe("A name from /models, a prefix of one, or a language code."),
  from: z.enum(TEXT_FORMATS).optional().describe("How `text` is laid out or marked up."),
  skip: z
    .array(z.tuple([z.int().min(0), z.int().min(0), z.enum(["space", "break", "name"]).optional()]))
    .optional()
    .describe("Parts of `text` that are not prose, from start to end in UTF-16 units, and what each counts as."),
  elements: elementNames.optional().describe("In HTML and XML, read only these elements."),
  skipElements: elementNames.optional().describe("In HTML and XML, pass over these elements."),
  dehyphenate: z.boolean().optional().describe("Join words that were hyphenated at a line's end."),
  skipEmphasis: z.boolean().optional().describe("Pass over the underscores of _emphasis_."),
  order: z.literal([1, 2]).optional(),
  projective: z.boolean().optional().describe("Allow no crossing arcs."),
  confidence: z.boolean().optional(),
  entities: z.boolean().optional().describe("Find named entities."),
  lexicon: z
    .array(z.tuple([z.string(), z.string(), z.string()]))
    .optional()
    .describe("Lemmas that replace the model's, each as a form, a UPOS or _, and a lemma."),
  ranges: z.boolean().optional().describe("Add TokenRange, in code points, to `misc`."),
});

const cell = z.string().nullable();
const placed = { start: z.int().optional().describe("In UTF-16 units of `text`."), end: z.int().optional() };
const token = { form: z.string(), feats: z.record(z.string(), z.string()), misc: z.array(z.string()), ...placed };

const word = z.object({
  id: z.int(),
  ...token,
  lemma: cell,
  upos: cell,
  xpos: cell,
  head: z.int().describe("The `id` of the head, or 0 for the root."),
  deprel: z.string(),
  deps: cell,
  confidence: z.object({ head: z.number(), deprel: z.number() }).optional(),
});

export const parseAnswer = z.object({
  model: z.string(),
  warnings: z.array(z.string()).optional().describe("Such as that some text is in a language without a model."),
  sentences: z.array(
    z.object({
      text: cell,
      ...placed,
      language: z.string().optional(),
      comments: z.array(z.string()),
      words: z.array(word),
      multiwordTokens: z.array(z.object({ first: z.int(), last: z.int(), ...token })),
      emptyNodes: z.array(z.unknown()),
      entities: z.array(z.object({ type: z.string(), words: z.array(word), text: z.string(), ...placed })).optional(),
      confidence: z.number().optional(),
      certified: z.boolean().optional(),
    }),
  ),
});

function json(description: string, type: z.ZodType): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(type);
  return { description, content: { "application/json": { schema } } };
}

export function openApi(version: string): object {
  const error = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
  const models = z.object({ models: z.record(z.string(), z.array(z.string())), default_model: z.string() });
  return {
    openapi: "3.1.0",
    info: { title: "Rootward", version, description: "UDPipe's /process is served too, as UDPipe describes it." },
    paths: {
      "/parse": {
        post: {
          operationId: "parse",
          summary: "Tag and parse text or words",
          requestBody: { required: true, ...json("What to parse, and how", parseRequest) },
          responses: {
            200: json("The trees", parseAnswer),
            400: json("The request is at fault", error),
            403: json("The page or host that the request names is not allowed", error),
            413: json("The request is too large", error),
            503: json("The queue is full. Try again.", error),
          },
        },
      },
      "/models": { get: { operationId: "models", responses: { 200: json("Each model's stages", models) } } },
      "/health": {
        get: {
          operationId: "health",
          responses: {
            200: json("The server can take any request", z.object({ status: z.literal("ok"), queued: z.int() })),
            503: json(
              "The server is refusing work",
              z.object({ status: z.enum(["busy", "stopping"]), queued: z.int() }),
            ),
          },
        },
      },
    },
  };
}
