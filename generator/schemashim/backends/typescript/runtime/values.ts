/** JSON values. A field that is absent is `undefined`. */

import { tooLarge } from "./errors.js";

/** JSON data that a schema has passed, and whose type is known only to the generator. */
export type Value = any;
export type Fields = Record<string, Value>;

export function isObject(value: Value): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isEmpty(fields: Fields): boolean {
  return Object.keys(fields).length === 0;
}

/** The object's own value, so never the `constructor` that it inherits. */
export function get(fields: Fields, key: string): Value {
  return Object.hasOwn(fields, key) ? fields[key] : undefined;
}

/** An assignment to `__proto__` would change the object's prototype. */
export function set(fields: Fields, key: string, value: Value): Value {
  if (key !== "__proto__") return (fields[key] = value);
  Object.defineProperty(fields, key, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });
  return value;
}

/** As `{ ...fields }`, to which V8 adds a key several times more slowly. */
export function editable(fields: Value): Value {
  return Object.hasOwn(fields, "__proto__") ? { ...fields } : Object.assign({}, fields);
}

export function mapValues(fields: Fields, change: (value: Value) => Value): Value {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value)]));
}

/** A copy in which each scalar is changed. */
export function mapped(value: Value, change: (scalar: Value) => Value): Value {
  if (Array.isArray(value)) return value.map((element) => mapped(element, change));
  return isObject(value) ? mapValues(value, (member) => mapped(member, change)) : change(value);
}

/** A copy that is fit to write. A contract's constants hold an integer beyond 2^53 as a `bigint`. */
export function copied(value: Value): Value {
  return mapped(value, (scalar) => {
    if (typeof scalar === "bigint") throw tooLarge();
    return scalar;
  });
}

/** JSON equality, in which the order of keys does not count. */
export function same(left: Value, right: Value): boolean {
  return left === right || (typeof left === "object" && identity(left) === identity(right));
}

/** A text that two values share just when they are equal as JSON. */
export function identity(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(identity)}]`;
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${identity(value[key])}`)}}`;
}

export function without(fields: Fields, keys: string[]): Fields {
  const gone = new Set(keys);
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !gone.has(key)));
}
