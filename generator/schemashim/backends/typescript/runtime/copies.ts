/** Fields that repeat another field (`same_as`). */

import { ConflictingFields } from "./errors.js";
import { type Policy, overwrite } from "./fields.js";
import { EACH, type Steps, find, join, keysOf, lookup, split, valueAt } from "./paths.js";
import { type Fields, type Value, isObject, mapValues, same } from "./values.js";

/** `field` repeats `original` in each object at `scope`, the path that the two share. */
export interface Copy {
  field: string;
  original: string;
  scope?: string;
}

function stepsOf({ scope }: Copy): Steps {
  return scope ? split(scope) : [];
}

export function requireAgreement(copy: Copy, data: Value): void {
  for (const [place, owner] of find(data, stepsOf(copy))) {
    const [repeated, original] = [lookup(owner, copy.field), lookup(owner, copy.original)];
    if (repeated !== undefined && original !== undefined && !same(repeated, original)) {
      const detail = `expected the same value as ${copy.original}`;
      throw new ConflictingFields(detail, copy.field).nestUnder(join(place));
    }
  }
}

/** The data with a lone copy read as its original. */
export function withOriginal(copy: Copy, data: Value): Value {
  if (!find(data, stepsOf(copy)).some(([, owner]) => isAlone(copy, owner))) return data;
  return edited(data, stepsOf(copy), (owner) => {
    if (isAlone(copy, owner)) overwrite(owner, copy.original, lookup(owner, copy.field));
  });
}

function isAlone(copy: Copy, owner: Value): boolean {
  const repeated = lookup(owner, copy.field);
  if (repeated === undefined || lookup(owner, copy.original) !== undefined) return false;
  const keys = keysOf(copy.original);
  // A null parent says null already.
  return repeated !== null || keys.every((_, end) => valueAt(owner, keys.slice(0, end)) !== null);
}

/** The data with the copy made from its original. */
export function withCopy(copy: Copy, data: Value, policy?: Policy): Value {
  return edited(data, stepsOf(copy), (owner) =>
    overwrite(owner, copy.field, lookup(owner, copy.original), policy),
  );
}

function edited(data: Value, [step, ...rest]: Steps, edit: (owner: Fields) => void): Value {
  const inner = (member: Value) => edited(member, rest, edit);
  if (step === EACH && Array.isArray(data)) return data.map(inner);
  if (!isObject(data)) return data;
  if (step === EACH) return mapValues(data, inner);
  const result = { ...data };
  if (step === undefined) edit(result);
  else if (Object.hasOwn(result, step)) result[step] = inner(result[step]);
  return result;
}
