// Lets the build and the tests import a .peggy grammar as the parser that it describes.
import peggy from "peggy";

export const peggyPlugin = {
  name: "peggy",
  transform: (grammar, id) =>
    id.endsWith(".peggy") ? peggy.generate(grammar, { output: "source", format: "es" }) : null,
};
