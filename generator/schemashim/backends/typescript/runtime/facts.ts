/** The values that consumers need. */

import { EACH, find, lookup, split } from "./paths.js";
import type { Value } from "./values.js";

/** The value, if it is there. A path with `*` gives the list of the values that are. */
export function readFact(
  data: Value,
  path: string,
  digits?: (text: string) => number | bigint,
): Value {
  const parsed = (value: Value) =>
    digits && typeof value === "string" && /^-?[0-9]{1,1000}$/.test(value) ? digits(value) : value;
  const steps = split(path);
  return steps.includes(EACH)
    ? find(data, steps).map(([, value]) => parsed(value))
    : parsed(lookup(data, path));
}
