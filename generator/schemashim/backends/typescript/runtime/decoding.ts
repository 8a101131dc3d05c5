/** From JSON text to values. `JSON.parse` does it, and what that would hide is looked for here. */

import { InvalidJson } from "./errors.js";
import { isLarge, requireJson } from "./inputs.js";
import { join } from "./paths.js";
import type { Value } from "./values.js";

const MAX_PAYLOAD_LENGTH = 256 * 1024 * 1024;
const MAX_SHALLOW = 100;
const COLON = ":";
const QUOTE = '"'.charCodeAt(0);
const SPACE = " ".charCodeAt(0);
// A double holds any 15 digits, unless the exponent is extreme. Spelt out, the search is far quicker.
const LONG_NUMBER = "[0-9.]".repeat(16);
const TINY_NUMBER = "[eE]-[0-9][0-9][0-9]";
const SURROGATE = "\\\\u[dD]|[\\ud800-\\udfff]";
const UNUSUAL = new RegExp(`${LONG_NUMBER}|${TINY_NUMBER}|${SURROGATE}`);
const NUMBER = /[0-9][0-9.]*(?:[eE][-+]?[0-9]+)?"?/g;

/** What a text said, and its values no longer do. */
export interface Written {
  /** The numbers that have more digits than a double holds, as they were written. */
  rounded: Map<number, string>;
  /** Whether an object has keys that JavaScript has put in another order, as it does `"2", "1"`. */
  isReordered: boolean;
}

/** For converters and checks: what is known of the payload that is being read. */
export const reading: { written: Written | undefined } = { written: undefined };

/** A payload of these types is JSON text. */
export function isText(payload: unknown): payload is string | Uint8Array {
  return typeof payload === "string" || payload instanceof Uint8Array;
}

export function textOf(payload: string | Uint8Array): string {
  if (payload.length > MAX_PAYLOAD_LENGTH) {
    throw new InvalidJson(`expected at most ${MAX_PAYLOAD_LENGTH >> 20} MiB of JSON text`);
  }
  if (typeof payload === "string") return payload[0] === "\ufeff" ? payload.slice(1) : payload;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(payload);
  } catch {
    throw new InvalidJson("expected JSON text in UTF-8");
  }
}

export interface Decoded {
  data: Value;
  hasLarge: boolean;
  written?: Written;
}

export function decode(text: string): Decoded {
  let data;
  try {
    data = JSON.parse(text);
  } catch {
    throw new InvalidJson("expected JSON text"); // The engine's own message quotes the text.
  }
  const isUsual = !UNUSUAL.test(text);
  if (!isUsual) requireJson(data);
  const isPlain = keysIn(data, 0) === mostKeys(text) && (isUsual || doublesSuffice(text));
  if (isPlain) return { data, hasLarge: false };
  return { data, hasLarge: requireJson(data), written: scan(text) };
}

/** Whether each number is short, or is spelt as its double is. A wrong no only costs time. */
function doublesSuffice(text: string): boolean {
  const isShort = (spelt: string) => spelt.length < 16 && !/-[0-9]{3}/.test(spelt);
  const isExact = (spelt: string) => isShort(spelt) || String(Number(spelt)) === spelt;
  // What a quote follows is inside a string.
  return text.match(NUMBER)?.every((one) => one.endsWith('"') || isExact(one)) ?? true;
}

/** NaN where the data needs a closer look: it is deep, a number is large or a key is an index. */
function keysIn(value: Value, depth: number): number {
  if (typeof value !== "object" || value === null) return isLarge(value) ? NaN : 0;
  if (depth > MAX_SHALLOW) return NaN;
  let count = 0;
  if (Array.isArray(value)) {
    for (const element of value) count += keysIn(element, depth + 1);
    return count;
  }
  for (const key in value) {
    if (count === 0 && isIndex(key)) return NaN;
    const member = value[key];
    count += typeof member === "object" ? 1 + keysIn(member, depth + 1) : isLarge(member) ? NaN : 1;
  }
  return count;
}

/** The colons that may end a key. If the data has as many keys, none was repeated. */
function mostKeys(text: string): number {
  let count = 0;
  for (let at = text.indexOf(COLON); at >= 0; at = text.indexOf(COLON, at + 1)) {
    const before = text.charCodeAt(at - 1);
    if (before === QUOTE || before <= SPACE) count++;
  }
  return count;
}

/** JavaScript puts such keys first, and in their numerical order. */
export function isIndex(key: string): boolean {
  return (
    key.charCodeAt(0) <= 57 && /^(?:0|[1-9][0-9]{0,9})$/.test(key) && Number(key) < 2 ** 32 - 1
  );
}

/** Those of sound JSON text. A pattern for a whole string would overflow the stack on a long one. */
function* tokensOf(text: string): Generator<string> {
  const start = /[-+.\w]+|\S/g;
  const end = /\\.|"/g;
  for (let found; (found = start.exec(text));) {
    if (found[0] === '"') {
      end.lastIndex = start.lastIndex;
      while (end.exec(text)![0] !== '"');
      start.lastIndex = end.lastIndex;
    }
    yield text.slice(found.index, start.lastIndex);
  }
}

function isNumber(token: string): boolean {
  return /^[-0-9]/.test(token);
}

function scan(text: string): Written {
  const written: Written = { rounded: new Map(), isReordered: false };
  const values = new Map<number, string>();
  const place: (string | number)[] = [];
  const open: (Set<string> | undefined)[] = [];
  let isKey = false;
  for (const token of tokensOf(text)) {
    const keys = open.at(-1);
    if (token === "{" || token === "[") {
      open.push(token === "{" ? new Set() : undefined);
      place.push(0);
    } else if (token === "}" || token === "]") {
      open.pop();
      place.pop();
    } else if (token === ",") {
      if (!keys) place.push(Number(place.pop()) + 1);
    } else if (isKey && keys) {
      const key: string = token.includes("\\") ? JSON.parse(token) : token.slice(1, -1);
      const before = String(place.pop());
      place.push(key);
      if (keys.has(key)) throw new InvalidJson("expected each key only once", join(place));
      if (keys.size && isIndex(key) && !(isIndex(before) && Number(before) < Number(key))) {
        written.isReordered = true;
      }
      keys.add(key);
    } else if (isNumber(token)) {
      const fault = noteNumber(token, values, written);
      if (fault) throw new InvalidJson(fault, join(place));
    }
    isKey = token === "{" || token === ",";
  }
  return written;
}

function noteNumber(
  token: string,
  values: Map<number, string>,
  written: Written,
): string | undefined {
  const number = Number(token);
  if (isLarge(number) && !/[.eE]/.test(token)) return "expected an integer within 2^53";
  const isExact = token === String(number) || normalised(token) === normalised(String(number));
  const value = isExact ? "" : normalised(token);
  if (!isExact) {
    if (Number.isSafeInteger(number))
      return "expected a fraction that a double does not make whole";
    written.rounded.set(number, token);
  }
  if ((values.get(number) ?? value) !== value) return "expected numbers that a double tells apart";
  values.set(number, value);
  return undefined;
}

/** The digits of a decimal number, with its sign and no outer zeros, and their power of ten. */
export function decimalOf(spelt: string): [digits: string, exponent: number] {
  const [mantissa = "", power = "0"] = spelt.split(/[eE]/);
  const [whole = "", fraction = ""] = mantissa.replace("-", "").split(".");
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  if (!end) return ["0", 0];
  const sign = spelt[0] === "-" ? "-" : "";
  return [sign + digits.slice(0, end), Number(power) - fraction.length + digits.length - end];
}

function normalised(spelt: string): string {
  return decimalOf(spelt).join("e");
}

/** The data of a text, in which each whole number that has a point or an exponent is not whole. */
export function withWrittenFractions(text: string): Value {
  const nudged = (token: string) => {
    const number = Number(token);
    if (!Number.isInteger(number) || !/[.eE]/.test(token)) return token;
    return String(Math.abs(number) > 2 ** 52 ? 0.5 : number * (1 - 2 ** -53) || Number.MIN_VALUE);
  };
  return JSON.parse(Array.from(tokensOf(text), nudged).join(""));
}
