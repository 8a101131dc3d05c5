/** Calls to the user's own converters. */

import { reading } from "./decoding.js";
import { type InvalidJson, Unrepresentable, tooLarge } from "./errors.js";
import { requireJson } from "./inputs.js";
import type { Place } from "./paths.js";
import { type Value, copied, isObject } from "./values.js";

type Hook = (...values: Value[]) => unknown;

/** One value back or, for a list of paths, an array of `results` values. */
export function callHook(hook: Hook, values: Value[], { at = "", results = 0 } = {}): Value {
  for (const nothing of [undefined, null]) {
    if (values.every((value) => value === nothing))
      return results ? Array(results).fill(nothing) : nothing;
  }
  const answers = answersOf(hook, values, at, results);
  let hasLarge;
  try {
    hasLarge = requireJson(
      answers.filter((answer) => answer !== undefined),
      -1,
    );
  } catch (error) {
    const detail = `from the hook ${hook.name}, ${(error as InvalidJson).detail}`;
    throw new Unrepresentable(detail, at, { isDefect: true });
  }
  if (hasLarge) throw tooLarge(at);
  return copied(results ? answers : answers[0]);
}

export function callDefault(hook: Hook, owner: Value, path: Place): Value {
  const withPath = { [hook.name]: (source: Value) => hook(source, [...path]) }[hook.name]!;
  return callHook(withPath, [owner]);
}

/** Lets a hook finish an object. A null, or another branch of a union, passes as it is. */
export function callAfter(hook: Hook, next: Value, old: Value): Value {
  if (!isObject(old)) return next;
  const finished = callHook(hook, [next, old]);
  if (isObject(finished)) return finished;
  throw new Unrepresentable(`the hook ${hook.name} must return an object`, "", { isDefect: true });
}

function answersOf(hook: Hook, values: Value[], at: string, results: number): unknown[] {
  const { written } = reading;
  try {
    // Copies, since a hook may edit its arguments and the caller's payload must not change.
    const answer = hook(...values.map(copied));
    if (results < 2) return [answer];
    if (Array.isArray(answer) && answer.length === results) return answer;
    throw new TypeError(`${hook.name} must return an array of ${results} values`);
  } catch (cause) {
    // The hook's own message may quote the payload, so it stays in `cause`.
    const kind = cause instanceof Error ? cause.name : typeof cause;
    const isDefect = cause instanceof TypeError || cause instanceof ReferenceError;
    const error = new Unrepresentable(`the hook ${hook.name} rejected this with ${kind}`, at, {
      isDefect,
    });
    throw Object.defineProperty(error, "cause", { value: cause });
  } finally {
    reading.written = written; // A hook may read other payloads.
  }
}
