import { expect, test } from "vitest";
import { principalComponents, project } from "../../src/nn/principal-components.ts";
import { Random } from "../../src/nn/random.ts";

const dot = (a, b) => a.reduce((total, element, i) => total + element * b[i], 0);

test.each([
  { rows: 200, size: 9 },
  { rows: 4, size: 6 },
])("$rows × $size: orthonormal axes, on which the data is uncorrelated and ever less spread", ({ rows, size }) => {
  const random = new Random("components", rows);
  const normals = () => Array.from({ length: size }, () => random.normal());
  const mixing = normals().map(normals);
  const data = Array.from({ length: rows }, normals).map((hidden) => mixing.map((row) => 3 + dot(row, hidden)));
  const values = Float32Array.from(data.flat());

  const components = principalComponents(values, size);
  const { axes, variances } = components;
  const projected = project(values, components, size);
  const columns = axes.map((_, k) => data.map((_, row) => projected[row * size + k]));
  for (const [i, axis] of axes.entries()) {
    expect(Math.max(...axis)).toBeGreaterThan(-Math.min(...axis));
    for (const [j, other] of axes.entries()) {
      expect(dot(axis, other)).toBeCloseTo(Number(i === j), 10);
      expect(dot(columns[i], columns[j]) / rows).toBeCloseTo(i === j ? variances[i] : 0, 4);
    }
  }
  expect(variances).toEqual(variances.toSorted((a, b) => b - a));
});
