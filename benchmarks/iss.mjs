// Times the Interactive Sudoku Solver in the checkout named by the argument. See iss.py.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const load = (file, query = "") => import(pathToFileURL(join(process.argv[2], file)) + query);
(await load("tests/helpers/test_env.js")).ensureGlobalEnvironment();
const { SudokuConstraint: kinds } = await load("js/sudoku_constraint.js", self.VERSION_PARAM);
const { SimpleSolver } = await load("js/sandbox/simple_solver.js", self.VERSION_PARAM);

function constraint(size, [kind, ...fields]) {
  if (kind !== "Pair") return new kinds[kind](...fields);
  const [allowed, ...cells] = fields;
  const fits = (a, b) => allowed.some(([x, y]) => x === a && y === b);
  return new kinds.Pair(kinds.Pair.fnToKey(fits, size), "", ...cells);
}

for (const { size, parts } of JSON.parse(readFileSync(0, "utf8"))) {
  const constraints = parts.map((part) => constraint(size, part));
  const start = performance.now();
  const found = [...new SimpleSolver().solutions(constraints, 2)];
  const seconds = (performance.now() - start) / 1000;
  console.log(JSON.stringify([seconds, found.map((grid) => [...grid].map((cell) => cell.value))]));
}
