/** Lengths of time, as Go and ISO 8601 write them. */

import { Unrepresentable } from "../errors.js";
import { type Fraction, fractionOf, plus, times } from "../fractions.js";
import { asBigInt, asFraction, asNumber, asWhole } from "./numbers.js";

type Sizes = Record<string, bigint>;

const SECOND = 10n ** 9n;
const [MINUTE, HOUR] = [60n * SECOND, 3600n * SECOND];
const NANOSECONDS = {
  nanoseconds: 1n,
  microseconds: 1000n,
  milliseconds: 1000_000n,
  seconds: SECOND,
  minutes: MINUTE,
  hours: HOUR,
};
const GO: Sizes = { h: HOUR, m: MINUTE, s: SECOND, ms: 1000_000n, us: 1000n, ns: 1n };
const ISO: Sizes = { W: 168n * HOUR, D: 24n * HOUR, H: HOUR, M: MINUTE, S: SECOND };
const AMOUNT = "[0-9]{1,100}(?:[.,][0-9]{1,100})?";
const GO_PART = /([0-9]{1,100}(?:\.[0-9]{0,100})?|\.[0-9]{1,100})(h|ms|m|s|[uµμ]s|ns)/g;
const GO_TEXT = new RegExp(`^[-+]?(?:0|(?:${GO_PART.source}){1,20})$`);
const ISO_PART = new RegExp(`(${AMOUNT})([WDHMS])`, "g");
// Years and months have no fixed length.
const ISO_TEXT = new RegExp(
  `^-?P(?=.)(?:${AMOUNT}W)?(?:${AMOUNT}D)?(?:T(?=.)(?:${AMOUNT}H)?(?:${AMOUNT}M)?(?:${AMOUNT}S)?)?$`,
);

interface Options {
  unit: keyof typeof NANOSECONDS;
  style: "go" | "iso";
  fractions?: boolean;
  lossy?: boolean;
  at?: string;
}

export function textToDuration(text: string, options: Options): number {
  const { unit, style, fractions = false, lossy = false, at = "" } = options;
  const [whole, part, sizes] = style === "go" ? [GO_TEXT, GO_PART, GO] : [ISO_TEXT, ISO_PART, ISO];
  if (!whole.test(text)) {
    const example = style === "go" ? "1h5m" : "PT1H5M, with no year or month";
    throw new Unrepresentable(`expected a duration such as ${example}`, at);
  }
  let total: Fraction = [0n, 1n];
  for (const [, amount, name] of text.matchAll(part)) {
    const size = sizes[name!] ?? NANOSECONDS.microseconds;
    total = plus(total, times(fractionOf(amount!.replace(",", ".")), [size, 1n]));
  }
  const amount = times(total, [text[0] === "-" ? -1n : 1n, NANOSECONDS[unit]]);
  return (fractions ? asNumber : asWhole)(amount, lossy, at);
}

/** The shortest spelling, and of equally short ones that with the largest unit. */
export function durationToText(number: number, { unit, style, at = "" }: Options): string {
  const total = asBigInt(times(asFraction(number, at), [NANOSECONDS[unit], 1n]), false, at);
  const length = total < 0n ? -total : total;
  if (length >= 10n ** 100n)
    throw new Unrepresentable("expected a duration of at most 100 digits", at);
  const spellings = style === "go" ? inGo(length) : inIso(length);
  return (
    (total < 0n ? "-" : "") +
    spellings.reduce((best, one) => (one.length < best.length ? one : best))
  );
}

function inGo(total: bigint): string[] {
  const mixed = ["hms", "ms", "s"].map(
    (units) =>
      partsOf(total, units, GO)
        .filter((part) => !/^0[hms]/.test(part))
        .join("") || "0s",
  );
  const small = ["ms", "us", "ns"].filter((name) => total % GO[name]! === 0n);
  return [...mixed, ...small.map((name) => `${total / GO[name]!}${name}`)];
}

function inIso(total: bigint): string[] {
  if (!total) return ["PT0S"];
  return ["DHMS", "HMS", "MS", "S"].map((units) => {
    const parts = partsOf(total, units, ISO);
    const days = units.includes("D") ? parts.shift() : "0D";
    // RFC 3339 allows no gap between hours and seconds, so only the outer zeros go.
    const time = parts.join("").replace(/^(0[HMS])+|(?<=[HM])(0[MS])+$/g, "");
    return `P${days === "0D" ? "" : days}${time && `T${time}`}`;
  });
}

/** The amount of each unit, with its name. The last, which is seconds, takes the fraction. */
function partsOf(total: bigint, units: string, sizes: Sizes): string[] {
  return Array.from(units, (name, index) => {
    const amount = total / sizes[name]!;
    total %= sizes[name]!;
    const fraction = index === units.length - 1 ? `.${String(total).padStart(9, "0")}` : "";
    return `${amount}${fraction.replace(/\.?0*$/, "")}${name}`;
  });
}
