export { evaluate } from "../evaluate/metrics.ts";
export { evaluateSystems, type Report } from "../evaluate/systems.ts";
