/** Numbers, in exact arithmetic. Each converter takes a valid value, and `at`, its path for errors. */

import { Unrepresentable, tooLarge } from "../errors.js";
import { type Fraction, floor, fractionOf, isWhole, spelling, times } from "../fractions.js";

const MAX_DIGITS = 4000;
const DECIMAL = /^-?[0-9]{1,2000}(\.[0-9]{1,2000})?$/;

export function asFraction(number: number, at: string): Fraction {
  const spelt = spelling(number);
  if (spelt.length > MAX_DIGITS) {
    throw new Unrepresentable(`expected a number of at most ${MAX_DIGITS} digits`, at);
  }
  return fractionOf(spelt);
}

export function asBigInt(amount: Fraction, lossy: boolean, at: string): bigint {
  if (lossy || isWhole(amount)) return floor(amount);
  throw new Unrepresentable("the target holds fewer decimal places than this needs", at);
}

function safe(integer: bigint | string, at: string): number {
  const number = Number(integer);
  if (!Number.isSafeInteger(number)) throw tooLarge(at);
  return number + 0; // Never -0.
}

export function asWhole(amount: Fraction, lossy: boolean, at: string): number {
  return safe(asBigInt(amount, lossy, at), at);
}

/** An integer, or else the double that JSON spells as exactly this amount. */
export function asNumber(amount: Fraction, lossy: boolean, at: string): number {
  const [numerator, denominator] = amount;
  const whole = safe(floor(amount), at);
  if (isWhole(amount)) return whole;
  const places = String(denominator).length + 60; // Far more digits than a double has.
  const double = Number(`${(numerator * 10n ** BigInt(places)) / denominator}e-${places}`);
  const [spelt, scale] = fractionOf(String(double));
  const excess = spelt * denominator - numerator * scale;
  if (excess && !lossy) throw new Unrepresentable("no double holds the exact result", at);
  return excess > 0n ? below(double) : double;
}

function below(double: number): number {
  if (double === 0) return -Number.MIN_VALUE;
  const doubles = Float64Array.of(double);
  new BigInt64Array(doubles.buffer)[0]! += double > 0 ? -1n : 1n;
  return doubles[0]!;
}

export function intToDigits(number: number, { lossy = false, at = "" } = {}): string {
  return String(
    Number.isSafeInteger(number) ? number : asBigInt(asFraction(number, at), lossy, at),
  );
}

/** The source's schema has checked the digits. */
export function digitsToInt(text: string, { at = "" } = {}): number {
  return safe(text, at);
}

export function scale(
  number: number,
  {
    by,
    fractions = false,
    lossy = false,
    at = "",
  }: { by: Fraction; fractions?: boolean; lossy?: boolean; at?: string },
): number {
  return (fractions ? asNumber : asWhole)(times(asFraction(number, at), by), lossy, at);
}

export function intToDecimal(number: number, { places = 0, lossy = false, at = "" }): string {
  const text = intToDigits(number, { lossy, at });
  const digits = text.replace("-", "").padStart(places + 1, "0");
  const sign = text[0] === "-" ? "-" : "";
  return places ? `${sign}${digits.slice(0, -places)}.${digits.slice(-places)}` : text;
}

export function decimalToInt(text: string, { places = 0, lossy = false, at = "" }): number {
  if (!DECIMAL.test(text)) throw new Unrepresentable("expected a decimal number such as 15.00", at);
  return asWhole(times(fractionOf(text), [10n ** BigInt(places), 1n]), lossy, at);
}
