import {
  declareParameters,
  type ParameterSpec,
  type Parameters,
  type ParameterValues,
  parametersFrom,
} from "../nn/parameters.ts";
import { biaffine } from "./biaffine/family.ts";
import { convolutional } from "./convolutional/family.ts";
import type { Family, ModelDefinition, Network } from "./network.ts";
import { withTransformer } from "./transformer/network.ts";

export const FAMILIES: Readonly<Record<string, Family>> = { biaffine, convolutional };

function build(definition: ModelDefinition, parameters: Parameters): Network {
  const network = FAMILIES[definition.settings.family].build(definition, parameters);
  return definition.transformer ? withTransformer(network, definition.transformer, parameters) : network;
}

export function parameterSpecsOf(definition: ModelDefinition): ParameterSpec[] {
  return declareParameters((parameters) => build(definition, parameters));
}

export function buildNetwork(definition: ModelDefinition, values: ParameterValues): Network {
  return build(definition, parametersFrom(values));
}
