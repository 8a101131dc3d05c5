/**
 * The edits to one object that take more than a line.
 *
 * The object is the adapter's own. Any object inside it is copied before it is changed.
 */

import { ConflictingFields, Unrepresentable } from "./errors.js";
import { find, join, keysOf, lookup, split, valueAt } from "./paths.js";
import { type Fields, type Value, copied, get, isEmpty, isObject, same, set } from "./values.js";

/** What becomes of an undeclared key that the target would take for its own field. */
export type Policy = "reject" | "drop" | "adopt";

const FINAL = { final: true };
const WOULD_BE_TAKEN = "the target would take this undeclared key for its field";
const DIFFERS = "this undeclared key differs from what a rule writes";

/** The object that holds the path's last key, copied along the way or made. */
function parentOf(next: Fields, path: string): Fields {
  let parent = next;
  for (const key of keysOf(path).slice(0, -1)) {
    const child = Object.hasOwn(parent, key) ? parent[key] : {};
    if (!isObject(child))
      throw new Unrepresentable("this moves into a value that is not an object", path);
    parent = set(parent, key, { ...child });
  }
  return parent;
}

/** Whether the field is absent, and its parent is not. */
function lacks(next: Fields, path: string): boolean {
  const keys = keysOf(path);
  const parent = valueAt(next, keys.slice(0, -1));
  return isObject(parent) && !Object.hasOwn(parent, keys.at(-1)!);
}

export function write(next: Fields, path: string, value: Value): void {
  set(parentOf(next, path), keysOf(path).at(-1)!, value);
}

/** Removes a field if it is there, and gives its value. */
export function take(next: Fields, path: string): Value {
  const value = lookup(next, path);
  if (value !== undefined) delete parentOf(next, path)[keysOf(path).at(-1)!];
  return value;
}

/** Writes a default where the field is absent and its parent is not. */
export function fill(next: Fields, path: string, value: Value): void {
  if (value !== undefined && lacks(next, path)) write(next, path, copied(value));
}

export function fillWith(next: Fields, path: string, compute: () => Value): void {
  if (lacks(next, path)) fill(next, path, compute());
}

export function requireField(next: Fields, path: string, { at = "", final = false } = {}): void {
  if (lacks(next, path))
    throw new Unrepresentable("the target version requires a value here", at, { final });
}

/** Rejects a field that the target has no place for, and that may not be dropped. */
export function forbid(next: Fields, path: string): void {
  for (const [place] of find(next, split(path))) {
    throw new Unrepresentable("the target version has no place for this field", join(place), FINAL);
  }
}

/** Removes a parent whose declared children have left. Undeclared ones are its leftovers. */
export function dissolve(
  next: Fields,
  path: string,
  leftovers: "keep" | "drop" | "reject",
  { at = "", orNull = false } = {},
): void {
  const parent = lookup(next, path);
  if (parent === undefined) return;
  if (parent === null && !orNull) {
    throw new Unrepresentable("the target version has no place for this null", at, FINAL);
  }
  if (parent === null || (isObject(parent) && (leftovers === "drop" || isEmpty(parent)))) {
    take(next, path);
  } else if (leftovers !== "keep" || !isObject(parent)) {
    throw new Unrepresentable(
      "the target version has no place for what is left of this",
      at,
      FINAL,
    );
  }
}

/** A null stays null where it stands for an object whose fields move. */
export function keepNull(old: Value, next: Fields, path: string, to: string): void {
  if (lookup(old, path) === null) write(next, to, null);
}

/** Rejects undeclared keys that the target would take for its own fields. */
export function rejectKeys(next: Fields, ...keys: string[]): void {
  for (const key of keys) {
    if (get(next, key) !== undefined) throw new Unrepresentable(WOULD_BE_TAKEN, join([key]), FINAL);
  }
}

/** Rejects an undeclared key, unless it repeats the value that is about to be moved to it. */
export function rejectUnlessSame(next: Fields, key: string, moved: Value): void {
  if (moved === undefined) rejectKeys(next, key);
  else if (!same(moved, take(next, join([key])))) throw new ConflictingFields(DIFFERS, join([key]));
}

type Aside = [path: string, value: Value][];

/** Removes undeclared keys that the target would take for its own fields; see `settle`. */
export function setAside(next: Fields, keys: string[]): Aside {
  const paths = keys.filter((key) => Object.hasOwn(next, key)).map((key) => join([key]));
  return setAsideWithin(next, paths);
}

export function setAsideWithin(next: Fields, paths: string[]): Aside {
  const taken: Aside = paths.map((path) => [path, take(next, path)]);
  return taken.filter(([, value]) => value !== undefined);
}

/** Decides on undeclared values, now that the rules have written theirs. */
export function settle(next: Fields, undeclared: Aside, policy: Policy = "reject"): void {
  for (const [path, value] of undeclared) {
    const written = lookup(next, path);
    if (written !== undefined) {
      if (same(written, value)) continue;
      throw new ConflictingFields(DIFFERS, path);
    }
    if (policy === "adopt") write(next, path, value);
    if (policy === "reject") {
      throw new Unrepresentable(WOULD_BE_TAKEN, path, FINAL);
    }
  }
}

/** Writes a value, unless it is absent. What is there already must agree with it. */
export function overwrite(next: Fields, path: string, value: Value, policy?: Policy): void {
  const undeclared = setAsideWithin(next, [path]);
  if (value !== undefined) write(next, path, copied(value));
  settle(next, undeclared, policy);
}

type Fits = (entry: Fields) => boolean;

function misfits(next: Fields, declared: ReadonlySet<string>, fits?: Fits): string[] {
  return Object.keys(next).filter(
    (key) => !declared.has(key) && !fits?.({ [key]: get(next, key) }),
  );
}

/** Removes the undeclared keys that the target cannot hold. */
export function dropUndeclared(next: Fields, declared: ReadonlySet<string>, fits?: Fits): void {
  for (const key of misfits(next, declared, fits)) delete next[key];
}

export function rejectUndeclared(next: Fields, declared: ReadonlySet<string>, fits?: Fits): void {
  for (const key of misfits(next, declared, fits)) {
    throw new Unrepresentable(
      "the target version cannot hold this undeclared key",
      join([key]),
      FINAL,
    );
  }
}
