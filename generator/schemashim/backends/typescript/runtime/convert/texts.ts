/** Values inside a text. */

import { decode } from "../decoding.js";
import { InvalidJson, Unrepresentable } from "../errors.js";
import { type Value, same } from "../values.js";
import { digitsToInt, intToDigits } from "./numbers.js";

const INTEGER = /^(?:0|-?[1-9][0-9]{0,3999})$/;

export function intoTemplate(
  value: string | number,
  { prefix = "", suffix = "", at = "" } = {},
): string {
  return prefix + (typeof value === "string" ? value : intToDigits(value, { at })) + suffix;
}

export function fromTemplate(
  text: string,
  { prefix = "", suffix = "", integer = false, at = "" } = {},
): Value {
  const inner = text.slice(prefix.length, text.length - suffix.length);
  if (prefix + inner + suffix !== text || (integer && !INTEGER.test(inner))) {
    throw new Unrepresentable(
      `expected text of the form ${prefix}${integer ? "INTEGER" : "TEXT"}${suffix}`,
      at,
    );
  }
  return integer ? digitsToInt(inner, { at }) : inner;
}

export function joinTexts(texts: Value[], { separator = "", at = "" }): string {
  if (texts.every((text) => typeof text === "string")) {
    const joined = texts.join(separator);
    if (same(splitText(joined, { separator }), texts)) return joined;
  }
  throw new Unrepresentable("an element would not come back from the joined text", at);
}

export function splitText(
  text: string,
  { separator }: { separator: string; at?: string },
): string[] {
  return text ? text.split(separator) : [];
}

export function readJson(text: string, { at = "" } = {}): Value {
  try {
    return decode(text).data;
  } catch (error) {
    if (error instanceof InvalidJson) throw new Unrepresentable("expected JSON in this text", at);
    throw error;
  }
}

export function writeJson(value: Value, _: { at?: string } = {}): string {
  return JSON.stringify(value);
}
