/** Unix time and RFC 3339 text. */

import { Unrepresentable } from "../errors.js";
import { floor, fractionOf, plus, times } from "../fractions.js";
import { asFraction, asNumber, asWhole } from "./numbers.js";

// The years 1 to 9999.
const FIRST_SECOND = -62_135_596_800;
const LAST_SECOND = 253_402_300_799;
const DAY = 86_400;
const [ZERO, DASH, T, COLON] = [48, 45, 84, 58];
const TIMESTAMP =
  /^\d{4}-\d\d-\d\d[Tt](?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d{1,1000})?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

export function epochToText(time: number, { perSecond = 1, at = "" } = {}): string {
  let seconds = time;
  let fraction = "";
  if (perSecond !== 1 || !Number.isInteger(time)) {
    const [units, scale] = times(asFraction(time, at), [1n, BigInt(perSecond)]);
    const whole = floor([units, scale]);
    // The scale is a power of ten, and adding it keeps the leading zeros.
    fraction = `.${String(units - whole * scale + scale).slice(1)}`.replace(/\.?0*$/, "");
    seconds = Number(whole);
  }
  if (seconds < FIRST_SECOND || seconds > LAST_SECOND) {
    throw new Unrepresentable("expected a time in the years 1 to 9999", at);
  }
  return `${withoutZone(seconds)}${fraction}Z`;
}

/** By character codes, since `toISOString` and joined parts are both several times slower. */
function withoutZone(seconds: number): string {
  const date = new Date(seconds * 1000);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  const rest = (seconds - FIRST_SECOND) % DAY;
  const [hour, minute, second] = [rest / 3600, (rest / 60) % 60, rest % 60];
  // prettier-ignore
  return String.fromCharCode(
    digit(year / 1000), digit(year / 100), digit(year / 10), digit(year), DASH,
    digit(month / 10), digit(month), DASH, digit(day / 10), digit(day), T,
    digit(hour / 10), digit(hour), COLON, digit(minute / 10), digit(minute), COLON,
    digit(second / 10), digit(second),
  );
}

/** The code of the last digit before the point. */
function digit(number: number): number {
  return ZERO + ((number | 0) % 10);
}

export function textToEpoch(
  text: string,
  { perSecond = 1, fractions = false, lossy = false, minimum = -Infinity, at = "" } = {},
): number {
  const pair = (index: number) =>
    (text.charCodeAt(index) - 48) * 10 + text.charCodeAt(index + 1) - 48;
  const start = TIMESTAMP.test(text)
    ? startOfDay(pair(0) * 100 + pair(2), pair(5), pair(8))
    : undefined;
  if (start === undefined) {
    throw new Unrepresentable(
      "expected an RFC 3339 time with an offset, in the years 1 to 9999",
      at,
    );
  }
  const zone = text.length - (text.endsWith("Z") || text.endsWith("z") ? 1 : 6);
  const offset = zone === text.length - 1 ? 0 : pair(zone + 1) * 3600 + pair(zone + 4) * 60;
  const isLeap = pair(17) === 60;
  if (isLeap && !lossy) throw new Unrepresentable("Unix time has no leap seconds", at);
  const clock = pair(11) * 3600 + pair(14) * 60 + (isLeap ? 59 : pair(17));
  const seconds = start + clock + (text[zone] === "-" ? offset : -offset);
  const fraction = isLeap ? ".999" : text.slice(19, zone);
  let time = seconds * perSecond;
  if (fraction || !Number.isSafeInteger(time)) {
    const exact = plus([BigInt(seconds), 1n], fractionOf(`0${fraction}`));
    time = (fractions ? asNumber : asWhole)(times(exact, [BigInt(perSecond), 1n]), lossy, at);
  }
  if (time < minimum) throw new Unrepresentable(`the target's Unix time starts at ${minimum}`, at);
  return time;
}

/** In seconds, if there is such a day. A `Date` takes February 30 for a day of March. */
function startOfDay(year: number, month: number, day: number): number | undefined {
  const date = new Date(0);
  const start = date.setUTCFullYear(year, month - 1, day) / 1000;
  return year && date.getUTCMonth() === month - 1 ? start : undefined;
}
