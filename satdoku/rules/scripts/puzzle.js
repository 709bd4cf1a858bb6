// SudokuMaker's `puzzle` and components. It runs the set-up code; then, if the job has a grid's
// `values`, it judges the setter's own components: all of them, or `only` one.
class BuiltIn {
  constructor(name, kind, given) {
    Object.assign(this, { name, kind, given: plain(given) });
  }
}
strict("a built-in component's ", BuiltIn.prototype);
function plain(value) {
  if (value instanceof SmallNumberSet) return +value;
  if (typeof value === "function")
    return range(0, maxDigit + 1).map(a => (a < minDigit ? 0 : +digitsWhere(b => value(a, b))));
  if (typeof value !== "object" || value === null) return value;
  if (Symbol.iterator in value) return Array.from(value, plain);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}
const compiled = (code, scope) =>
  Function(...Object.keys(scope), `return function () {\n${code}\n}`)(...Object.values(scope))();

const hooksOf = new Map(),
  customComponents = {},
  added = new Set();
function define({ name, code }) {
  const hooks = compiled(
    `${code}\n;return { getAffectedCells, setParams, initialize, update, validate }`,
    {},
  );
  customComponents[name] = function (label, ...given) {
    this.name = label || name;
    this.cells = this.cellIds = hooks.getAffectedCells
      ? hooks.getAffectedCells(...given)
      : given[0];
    hooks.setParams?.(this, ...given);
    hooksOf.set(this, hooks);
  };
}

let apart = job.apart; // groups of cells that differ
const DISTINCT = ["House", "DifferentDigits", "ConsecutiveDigitsSet"];
const builtIn = () => [...added].filter(item => item instanceof BuiltIn);
function seenBy(cell) {
  const own = builtIn().filter(part => DISTINCT.includes(part.kind));
  const groups = [...apart, ...own.map(part => part.given[0])];
  return drop(new Set(groups.filter(group => group.includes(cell)).flat()), [cell]);
}
const seeEachOther = ([...cells]) => cells.every(a => hasAll(seenBy(a).add(a), cells));
const regionOf = cell => job.regions[cell] ?? -1;
const regions = () =>
  range(0, Math.max(...job.regions) + 1).map(id =>
    allCells().filter(cell => regionOf(cell) === id),
  );
const friendly = cell =>
  DigitSet.from([getX(cell) + 1, getY(cell) + 1, regionOf(cell) + 1].filter(Boolean));
const board = {
  ...sized,
  helpers,
  size: width,
  puzzleType: job.spec.type,
  minDigit,
  maxDigit,
  digitCount: DIGITS.length,
  getX,
  getY,
  getColumn: getX,
  getRow: getY,
  getFriendlyDigitsForCell: friendly,
  getCellAt: (x, y) => helpers.cellIds.getIdFromCoordsSafe({ x, y }),
  unsafeGetCellAt: (x, y) => idOf({ x, y }),
  getRegion: regionOf,
  getRegionAt: (x, y) => regionOf(idOf({ x, y })),
  getRegions: regions,
  getRegionCells: id => regions()[id],
  hasRegions: () => regions().length > 0,
  getCellsOrthogonallyAdjacentToCell: beside,
  getCellsOrthogonallyAdjacentToCoords: (x, y) => beside(idOf({ x, y })),
  getCellsDiagonallyAdjacentToCell: aslant,
  getCellsDiagonallyAdjacentToCoords: (x, y) => aslant(idOf({ x, y })),
  getCellsSeenByCell: seenBy,
  getCellsSeeEachOther: seeEachOther,
  getCellsCanHaveRepeats: ([...cells]) =>
    new Set(cells).size < cells.length || !seeEachOther(cells),
};
const component = item =>
  item instanceof BuiltIn || hooksOf.has(item) ? item : refuse("a component of no known class");
const setUp = strict("puzzle.", {
  ...board,
  addConstraintComponent: item => void added.add(component(item)),
  removeConstraintComponent: item => void added.delete(item),
});

// A full grid has no blanks, so asking whether a cell is filled does not count as reading it.
let read, replacements, blank;
const onBoard = cell =>
  job.values[cell] === undefined ? refuse(`a cell numbered ${cell}`) : +cell;
function digitAt(cell) {
  read.add(onBoard(cell));
  return job.values[cell];
}
const hasValue = cell => onBoard(cell) !== blank;
const maskAt = cell => (hasValue(cell) ? 1 << digitAt(cell) : ALL);
const removing = (value, cells) => ({ type: 4, value, cells: [...cells] });
const solving = strict("puzzle.", {
  ...board,
  hasValue,
  getCandidatesBitMask: maskAt,
  getValue: cell => (hasValue(cell) ? digitAt(cell) : undefined),
  getCellsAreFilled: cells => [...cells].every(hasValue),
  getCandidates: cell => new DigitSet(maskAt(cell)),
  getFriendlyCandidates: cell => friendly(cell).intersect(maskAt(cell)),
  removeCandidateFromCell: (digit, cell) => removing(1 << digit, [cell]),
  removeCandidateFromCells: (digit, cells) => removing(1 << digit, cells),
  removeCandidatesFromCell: (digits, cell) => removing(digits, [cell]),
  removeCandidatesFromCells: removing,
  filterCandidatesInCell: (digits, cell) => removing(~digits, [cell]),
  filterCandidatesInCells: (digits, cells) => removing(~digits, cells),
  replaceComponent: (old, next) => ({ type: 6, with: ensureArray(next ?? old) }),
  removeComponent: () => ({ type: 6, with: [] }),
  stop: () => ({ type: 5 }),
});

// False if a change rules the grid out; else the components that take this one's place, if any do.
function outcome(hook, instance) {
  for (const change of hook?.(instance, solving) ?? []) {
    if (change?.type === 5) return false;
    if (change?.type === 6) return change.with.map(component);
    if (change?.type !== 4) refuse("a change that no method of `puzzle` made");
    const lost = change.cells.find(cell => change.value & (1 << job.values[onBoard(cell)]));
    if (lost !== undefined) {
      read.add(+lost);
      return false;
    }
  }
}
function holds(instance, probing) {
  if (instance instanceof BuiltIn) {
    const key = JSON.stringify([instance.kind, instance.given]);
    if (!replacements.has(key)) replacements.set(key, [instance.kind, instance.given, [...read]]);
    return true; // it is judged as rules, in Python
  }
  const { initialize, update, validate } = hooksOf.get(instance);
  const first = outcome(initialize, instance),
    next = first ?? outcome(update, instance);
  if (next === false) return false;
  if (next && !next.every(item => holds(item, probing))) return false;
  if (!next && validate && !validate(instance, solving)) return false;
  // Many an `update` prunes only blanks. So each cell in turn is blanked, and must keep its digit.
  for (const cell of probing && update && !first ? new Set(instance.cellIds) : []) {
    blank = cell;
    const found = outcome(update, instance) ?? [];
    blank = undefined;
    if (!found || !found.every(item => holds(item, false))) return false;
  }
  return true;
}
function judged(instance) {
  [read, replacements, solving.instance] = [new Set(), new Map(), instance];
  return holds(instance, true) ? [null, [...replacements.values()]] : [[...read], []];
}

for (const name of ["Date", "performance", "Atomics", "WeakRef", "FinalizationRegistry"])
  delete globalThis[name];
Math.random = () => refuse("Math.random");
for (const kind of job.kinds)
  globalThis[`${kind}Component`] = function (name, ...given) {
    return new BuiltIn(name, kind, given);
  };
Object.assign(globalThis, utilities, {
  helpers,
  customComponents,
  SmallNumberSet,
  DigitSet,
  SudokuDigitSet: DigitSet,
});
strict("", globalThis);
strict("spec.", job.spec);
let result;
try {
  job.components.forEach(define);
  compiled(job.code, {
    puzzle: setUp,
    sudoku: setUp,
    input: JSON.parse(job.input),
    ...customComponents,
  });
  const own = [...added].filter(item => hooksOf.has(item));
  apart = job.laterApart;
  if (job.values) result = (job.only === undefined ? own : [own[job.only]]).map(judged);
  else result = [builtIn().map(item => [item.kind, item.given]), own.length];
} catch (error) {
  if (!refusal) throw error;
}
return JSON.stringify(refusal ? { error: refusal } : { result });
