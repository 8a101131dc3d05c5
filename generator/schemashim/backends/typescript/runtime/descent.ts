/** Applying an adapter's functions to the parts of a payload, with the path kept for errors. */

import { Unrepresentable, nested } from "./errors.js";
import { join } from "./paths.js";
import { type Fields, type Value, copied, same, set } from "./values.js";

type Adapt = (value: Value) => Value;

export function within(adapt: Adapt, value: Value, at = ""): Value {
  try {
    return adapt(value);
  } catch (error) {
    throw nested(error, at);
  }
}

/** The function for a message of an API in which just one part changes, such as its body. */
export function inPart(key: string, adapt: (value: Value, ...params: Value[]) => Value) {
  return (message: Value, ...params: Value[]): Value =>
    message[key] === undefined
      ? message
      : { ...message, [key]: within((part) => adapt(part, ...params), message[key], key) };
}

/** As `within`, with a stand-in for a value that the target cannot hold. */
export function attempt(
  adapt: Adapt,
  value: Value,
  options: { at?: string; otherwise?: Value; takesAll?: boolean } = {},
): Value {
  try {
    return within(adapt, value, options.at);
  } catch (error) {
    if (!(error instanceof Unrepresentable)) throw error;
    if (options.takesAll ? error.isDefect : error.final) throw error;
    return copied(options.otherwise);
  }
}

/** As `within`, where no `attempt` further out may stand in for the value. */
export function insist(adapt: Adapt, value: Value, at = ""): Value {
  try {
    return within(adapt, value, at);
  } catch (error) {
    if (error instanceof Unrepresentable) error.final = true;
    throw error;
  }
}

/** The adapted elements, less any that the function omits. */
export function each(adapt: (value: Value, index: number) => Value, values: Value, at = ""): Value {
  const results = [];
  for (let index = 0; index < values.length; index++) {
    try {
      const result = adapt(values[index], index);
      if (result !== undefined) results.push(result);
    } catch (error) {
      throw nested(nested(error, String(index)), at);
    }
  }
  return results;
}

/** A map with its entries adapted, apart from its declared keys. */
export function eachEntry(
  adapt: (value: Value, key: string) => Value,
  entries: Fields,
  { declared, only }: { declared?: ReadonlySet<string>; only?: (key: string) => boolean } = {},
): Value {
  const results: Fields = {};
  for (const [key, value] of Object.entries(entries)) {
    try {
      const result = declared?.has(key) || only?.(key) === false ? value : adapt(value, key);
      if (result !== undefined) set(results, key, result);
    } catch (error) {
      throw nested(error, join([key]));
    }
  }
  return results;
}

/** Adapts a value that may be of several branches of a union, each given with its test. */
export function agreed(
  value: Value,
  ...branches: [fits: (value: Value) => boolean, adapt: Adapt | null][]
): Value {
  const fitting = branches.filter(([fits]) => fits(value));
  const results = fitting.map(([, adapt]) => (adapt ? adapt(value) : value));
  if (results.length && results.every((result) => same(results[0], result))) return results[0];
  throw new Unrepresentable("this fits several branches of a union, and their rules disagree");
}
