/** Dotted paths, such as `data.stations.*.name`, and the values at them. */

import { type Value, get, isObject } from "./values.js";

/** The keys and indices that lead to one value. */
export type Place = readonly (string | number)[];

export const EACH = Symbol("*");
export type Steps = readonly (string | typeof EACH)[];

// Only a contract's own paths are split, so this stays small.
const known = new Map<string, Steps>();

/** `a.*.b\.c` gives `a`, `EACH` and `b.c`. */
export function split(path: string): Steps {
  let steps = known.get(path);
  if (!steps) {
    const spelt = Array.from(`${path}.`.matchAll(/((?:\\.|[^.\\])*)\./gs), (found) => found[1]!);
    steps = spelt.map((step) => (step === "*" ? EACH : step.replace(/\\(.)/gs, "$1")));
    known.set(path, steps);
  }
  return steps;
}

/** The keys of a path without `*`. */
export function keysOf(path: string): readonly string[] {
  return split(path) as readonly string[];
}

export function join(place: Place): string {
  return place.map((step) => String(step).replace(/[.*\\#]/g, "\\$&")).join(".");
}

export function valueAt(data: Value, keys: readonly string[]): Value {
  for (const key of keys) data = isObject(data) ? get(data, key) : undefined;
  return data;
}

/** The value at a path without `*`, if there is one. */
export function lookup(data: Value, path: string): Value {
  return valueAt(data, keysOf(path));
}

/** Each value that is present at the steps, with its place. */
export function find(data: Value, steps: Steps, place: Place = []): [Place, Value][] {
  const [step, ...rest] = steps;
  if (data === undefined) return [];
  if (step === undefined) return [[place, data]];
  if (step !== EACH) return find(valueAt(data, [step]), rest, [...place, step]);
  const members = typeof data === "object" && data !== null ? Object.entries(data) : [];
  return members.flatMap(([key, member]) => find(member, rest, [...place, key]));
}
