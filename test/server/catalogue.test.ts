import { expect, test } from "vitest";
import { findModel, openCatalogue } from "../../src/server/catalogue.ts";

const models = (await openCatalogue(undefined, {})).models;

test.each([
  "fr",
  "fra",
  "fr-CA",
  "fr_CA",
  "french",
  "French-GSD",
  "fr_gsd",
  "FR_GSD",
  "french-gsd-ud-2.15-241121",
  "french-gsd-ud-2.15",
  "fr_gsd-ud-2.15-241121",
])("%s is the French model", (wanted) => expect(findModel(models, wanted).name).toBe("french-gsd"));

test.each(["fr_sequoia", "FR_SEQUOIA", "french-sequoia-ud-2.15-241121", "en_gum", "zh_gsd", "zh_hk", "xx_gsd"])(
  "%s is not answered by the model of another treebank",
  (wanted) => expect(() => findModel(models, wanted)).toThrow(/There is no model .* This server has .*french-gsd/),
);

test("auto may be written in capitals", async () => {
  expect(findModel(models, "AUTO").name).toBe("auto");
  expect((await openCatalogue(["AUTO"], {})).models).toMatchObject([{ name: "auto" }]);
});

test("a model's treebank is known if it is a ready one, and is otherwise read from its name", async () => {
  const { models: named } = await openCatalogue(["main=fr", "french-sequoia=models/french.safetensors"], {});
  expect(["fr_gsd", "fr_sequoia"].map((wanted) => findModel(named, wanted).name)).toEqual(["main", "french-sequoia"]);
});
