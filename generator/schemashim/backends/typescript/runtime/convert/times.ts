/** Unix time and RFC 3339 text. */

import { Unrepresentable } from "../errors.js";
import { floor, fractionOf, plus, times } from "../fractions.js";
import { asFraction, asNumber, asWhole } from "./numbers.js";

// The years 1 to 9999.
const FIRST_SECOND = -62_135_596_800;
const LAST_SECOND = 253_402_300_799;
const DAY = 86_400;
const PAIRS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, "0"));
const TIMESTAMP =
  /^\d{4}-\d\d-\d\d[Tt](?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d{1,1000})?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

// The times of one payload are mostly of one day, and a `Date` is slow.
let lastDay = { number: 0, text: "1970-01-01T" };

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
  const day = Math.floor(seconds / DAY);
  if (day !== lastDay.number) {
    lastDay = { number: day, text: new Date(day * DAY * 1000).toISOString().slice(0, 11) };
  }
  const rest = seconds - day * DAY;
  const [hour, minute] = [Math.floor(rest / 3600), Math.floor(rest / 60) % 60];
  return `${lastDay.text}${PAIRS[hour]}:${PAIRS[minute]}:${PAIRS[rest % 60]}${fraction}Z`;
}

export function textToEpoch(
  text: string,
  { perSecond = 1, fractions = false, lossy = false, minimum = -Infinity, at = "" } = {},
): number {
  if (!TIMESTAMP.test(text) || !(text.startsWith(lastDay.text) || findDay(text))) {
    throw new Unrepresentable("expected an RFC 3339 time with an offset, in the years 1 to 9999", at);
  }
  const pair = (index: number) => (text.charCodeAt(index) - 48) * 10 + text.charCodeAt(index + 1) - 48;
  const zone = text.length - (text.endsWith("Z") || text.endsWith("z") ? 1 : 6);
  const offset = zone === text.length - 1 ? 0 : pair(zone + 1) * 3600 + pair(zone + 4) * 60;
  const isLeap = pair(17) === 60;
  if (isLeap && !lossy) throw new Unrepresentable("Unix time has no leap seconds", at);
  const clock = pair(11) * 3600 + pair(14) * 60 + (isLeap ? 59 : pair(17));
  const seconds = lastDay.number * DAY + clock + (text[zone] === "-" ? offset : -offset);
  const fraction = isLeap ? ".999" : text.slice(19, zone);
  let time = seconds * perSecond;
  if (fraction || !Number.isSafeInteger(time)) {
    const exact = plus([BigInt(seconds), 1n], fractionOf(`0${fraction}`));
    time = (fractions ? asNumber : asWhole)(times(exact, [BigInt(perSecond), 1n]), lossy, at);
  }
  if (time < minimum) throw new Unrepresentable(`the target's Unix time starts at ${minimum}`, at);
  return time;
}

/** Makes the time's day the last one, unless there is no such day. */
function findDay(time: string): boolean {
  const text = `${time.slice(0, 10)}T`;
  const date = new Date(`${text}00:00:00Z`);
  // A `Date` takes February 30 for a day of March.
  if (date.getUTCDate() !== Number(text.slice(8, 10)) || text.startsWith("0000")) return false;
  lastDay = { number: date.getTime() / 1000 / DAY, text };
  return true;
}
