// What every compiled back end must pass. It needs no test runner, so that it also runs in an emulated Node.
import { agreement, allOf, type Check } from "./agreement.ts";
import { cases, type KernelName } from "./kernel-cases.ts";
import { productSuite } from "./product-suite.ts";
import { refusesWrongCalls } from "./refusals.ts";

// Vectors have 4, 8 or 16 lanes.
const WIDTHS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 67];
const SIZES = [...WIDTHS.map((cols) => [5, cols]), [1, 17], [17, 5]];

const matchesReference = (name: KernelName): Check =>
  allOf(
    cases[name].flatMap((argumentsOf, index) =>
      SIZES.map(([rows, cols]) =>
        agreement(`case ${index} at ${rows} × ${cols}`, 1e-5, (kernels, make) => {
          return Reflect.apply(kernels[name], null, argumentsOf(make, rows, cols));
        }),
      ),
    ),
  );

export const kernelSuite: [title: string, check: Check][] = [
  ...(Object.keys(cases) as KernelName[]).flatMap((name): [string, Check][] => [
    [`${name} matches the reference`, matchesReference(name)],
    [`${name} refuses wrong calls`, refusesWrongCalls(name)],
  ]),
  ...productSuite,
];
