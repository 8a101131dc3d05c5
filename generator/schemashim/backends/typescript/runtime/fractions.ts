/** Exact arithmetic. */

import { decimalOf, reading } from "./decoding.js";

/** A numerator and a positive denominator, which need not be in lowest terms. */
export type Fraction = readonly [bigint, bigint];

export function fractionOf(spelt: string): Fraction {
  const [digits, exponent] = decimalOf(spelt);
  const power = 10n ** BigInt(Math.abs(exponent));
  return exponent < 0 ? [BigInt(digits), power] : [BigInt(digits) * power, 1n];
}

/** The number as JSON spells it: 19.99, not the binary fraction nearest to it. */
export function spelling(number: number): string {
  return reading.written?.rounded.get(number) ?? String(number);
}

export function isWhole([numerator, denominator]: Fraction): boolean {
  return numerator % denominator === 0n;
}

export function times([a, b]: Fraction, [c, d]: Fraction): Fraction {
  return [a * c, b * d];
}

export function plus([a, b]: Fraction, [c, d]: Fraction): Fraction {
  return [a * d + c * b, b * d];
}

export function floor([numerator, denominator]: Fraction): bigint {
  return numerator / denominator - (numerator % denominator < 0n ? 1n : 0n);
}

export function isMultiple(number: number, of: number): boolean {
  if (Number.isSafeInteger(number) && Number.isSafeInteger(of)) return number % of === 0;
  const [numerator, denominator] = fractionOf(String(of));
  return isWhole(times(fractionOf(spelling(number)), [denominator, numerator]));
}
