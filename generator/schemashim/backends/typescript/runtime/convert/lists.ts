/** Values in lists of one, maps as lists of entries, and lists of lists as one. */

import { isIndex, reading } from "../decoding.js";
import { Unrepresentable } from "../errors.js";
import { join } from "../paths.js";
import { type Fields, type Value, copied, get, isObject, same } from "../values.js";

const REORDERED = "JavaScript does not keep keys such as 80 and 443 in this order";

interface Options {
  key?: string;
  lossy?: boolean;
  dropKeys?: boolean;
  at?: string;
}

interface WrapOptions extends Options {
  beside?: Fields;
}

interface EntryOptions extends Options {
  key: string;
  /** Without it, each entry has the value's own fields beside its key. */
  value?: string;
  listed?: boolean;
}

export function wrap(value: Value, { key, beside = {} }: WrapOptions = {}): Value {
  if (key === undefined) return [value];
  const given = Object.entries(beside).filter(([, one]) => one !== undefined);
  return [{ [key]: value, ...copied(Object.fromEntries(given)) }];
}

export function unwrap(
  elements: Value[],
  { key, beside = {}, lossy, dropKeys, at }: WrapOptions = {},
): Value {
  const others = Object.keys(beside);
  const matches = (one: Value) =>
    key === undefined ||
    (isObject(one) &&
      Object.hasOwn(one, key) &&
      others.every((name) => same(get(one, name), beside[name])));
  const element = elements.find(matches);
  if (element === undefined || (elements.length > 1 && !lossy)) {
    const wanted = others.length ? ` with the right ${others.join(", ")}` : "";
    throw new Unrepresentable(`expected ${lossy ? "an" : "exactly one"} element${wanted}`, at);
  }
  if (
    key !== undefined &&
    !dropKeys &&
    Object.keys(element).some((one) => one !== key && !others.includes(one))
  ) {
    throw new Unrepresentable("the element has keys that the target has no place for", at);
  }
  const value = key === undefined ? element : element[key];
  if (value === null && !lossy)
    throw new Unrepresentable("a wrapped null would pass for a null list", at);
  return value;
}

export function mapToEntries(
  entries: Fields,
  { key, value, listed, at = "" }: EntryOptions,
): Value {
  const names = Object.keys(entries);
  if (reading.written?.isReordered && names.length > 1 && isIndex(names[0]!)) {
    throw new Unrepresentable(REORDERED, at, { final: true });
  }
  return names.map((name) => {
    const fields = value === undefined ? entries[name] : { [value]: entries[name] };
    if (isObject(fields) && !Object.hasOwn(fields, key))
      return { [key]: listed ? [name] : name, ...fields };
    throw new Unrepresentable(`expected an object without a key ${key}`, join([name])).nestUnder(
      at,
    );
  });
}

export function entriesToMap(entries: Value[], options: EntryOptions): Value {
  const { key, value, listed, lossy, dropKeys, at = "" } = options;
  const members = new Map<string, Value>();
  const add = (entry: Value): string | undefined => {
    let name =
      isObject(entry) && (value === undefined || Object.hasOwn(entry, value))
        ? get(entry, key)
        : null;
    if (listed) name = Array.isArray(name) && name.length === 1 ? name[0] : null;
    if (typeof name !== "string")
      return `expected an entry with one text in ${key}${value ? `, and ${value}` : ""}`;
    if (members.has(name)) return `an earlier entry has the same ${key}`;
    const { [key]: _, ...fields } = entry;
    members.set(name, value === undefined ? fields : entry[value]);
    const isWhole = value === undefined || dropKeys || Object.keys(entry).length === 2;
    return isWhole ? undefined : "the entry has keys that the target has no place for";
  };
  entries.forEach((entry, index) => {
    const fault = add(entry);
    if (fault && !lossy) throw new Unrepresentable(fault, String(index)).nestUnder(at);
  });
  const map = Object.fromEntries(members);
  if (same(Object.keys(map), [...members.keys()])) return map;
  throw new Unrepresentable(REORDERED, at, { final: true });
}

export function flatten(outer: Value[], { key, lossy, at }: Options = {}): Value {
  if (outer.length > 1 && !lossy)
    throw new Unrepresentable("the target cannot tell several outer elements apart", at);
  return outer.flatMap((one) => {
    const list =
      key === undefined ? one : isObject(one) && (Object.hasOwn(one, key) ? one[key] : []);
    if (Array.isArray(list)) return list;
    throw new Unrepresentable("expected a list in each outer element", at);
  });
}

export function nest(elements: Value[], { key }: Options = {}): Value {
  return [key === undefined ? elements : { [key]: elements }];
}
