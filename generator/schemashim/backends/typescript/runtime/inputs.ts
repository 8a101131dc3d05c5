/** Whether a JavaScript value is JSON data. A validator takes a `Date` for an object. */

import { InvalidJson, nested } from "./errors.js";
import { join } from "./paths.js";
import { type Value, isObject } from "./values.js";

const MAX_DEPTH = 200;

/** Whether a text has no lone surrogate. */
function isUnicode(text: string): boolean {
  return (text as string & { isWellFormed(): boolean }).isWellFormed();
}

/** Beyond 2^53 a number is whole, and may be another integer than the one that was meant. */
export function isLarge(value: unknown): boolean {
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** A caller's value as JSON data. It is copied only if a property is `undefined`, and so absent. */
export function jsonOf(value: Value): { data: Value; hasLarge: boolean } {
  const seen = { hasUndefined: false };
  const hasLarge = requireJson(value, 0, seen);
  return { data: seen.hasUndefined ? withoutUndefined(value) : value, hasLarge };
}

function withoutUndefined(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutUndefined);
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(present.map(([key, member]) => [key, withoutUndefined(member)]));
}

interface Seen {
  hasUndefined: boolean;
}

/**
 * Throws `InvalidJson` unless this is JSON data, and tells whether it has a large number.
 * With `seen`, a property that is `undefined` is noted there instead.
 */
export function requireJson(value: Value, depth = 0, seen?: Seen): boolean {
  if (typeof value === "string") {
    if (!isUnicode(value)) throw new InvalidJson("expected Unicode text, without lone surrogates");
  } else if (typeof value === "number") {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return false;
    if (!Number.isFinite(value)) throw new InvalidJson("expected a finite number");
    return true;
  } else if (typeof value === "object") {
    return value !== null && requireMembers(value, depth + 1, seen);
  } else if (typeof value !== "boolean") {
    throw new InvalidJson(`expected JSON data, and not ${typeof value}`);
  }
  return false;
}

function requireMembers(value: Value, depth: number, seen?: Seen): boolean {
  if (depth > MAX_DEPTH)
    throw new InvalidJson(`expected JSON data, nested at most ${MAX_DEPTH} deep`);
  const isArray = Array.isArray(value);
  if (!isArray && !isPlain(value)) {
    throw new InvalidJson("expected JSON data, and not an instance of a class");
  }
  let hasLarge = false;
  let place: string | number = 0;
  try {
    if (isArray) {
      for (; place < value.length; place++) {
        if (requireJson(value[place], depth, seen)) hasLarge = true;
      }
    } else {
      for (const key in value) {
        requireJson((place = key));
        const member = value[key];
        if (member === undefined && seen) seen.hasUndefined = true;
        else if (requireJson(member, depth, seen)) hasLarge = true;
      }
    }
  } catch (error) {
    throw nested(error, join([place]));
  }
  return hasLarge;
}

/** It may have no prototype, or that of another realm. */
function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, "hasOwnProperty");
}
