import { declareParameters, type ParameterSpec, type ParameterValues, parametersFrom } from "../nn/parameters.ts";
import { biaffine } from "./biaffine/family.ts";
import type { Family, ModelDefinition, Network } from "./network.ts";

export const FAMILIES: Readonly<Record<string, Family>> = { biaffine };

export function parameterSpecsOf(definition: ModelDefinition): ParameterSpec[] {
  return declareParameters((parameters) => FAMILIES[definition.settings.family].build(definition, parameters));
}

export function buildNetwork(definition: ModelDefinition, values: ParameterValues): Network {
  return FAMILIES[definition.settings.family].build(definition, parametersFrom(values));
}
