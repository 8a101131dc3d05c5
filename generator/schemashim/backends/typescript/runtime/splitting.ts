/** Payloads that become several, or none. */

import type { Constraint } from "./constraints.js";
import { ContractError, NotOnePayload, Unrepresentable } from "./errors.js";
import { callHook } from "./hooks.js";
import { keysOf, lookup } from "./paths.js";
import { type Value, get, isObject, set } from "./values.js";
import type { Version } from "./version.js";

/** The hook's payloads. Each must be valid, and of a branch that the rule names. */
export function callSplit(
  hook: (payload: Value) => unknown,
  payload: Value,
  target: Version,
  branches: Constraint,
): Value[] {
  const results = callHook(hook, [payload]);
  if (!Array.isArray(results) || !results.every(isObject)) {
    const detail = `the hook ${hook.name} must return an array of objects`;
    throw new Unrepresentable(detail, "", { isDefect: true });
  }
  for (const [index, result] of results.entries()) {
    const subject = `result ${index} of the hook ${hook.name}`;
    writeMarker(result, target);
    try {
      target.check(result);
    } catch (error) {
      if (!(error instanceof ContractError)) throw error;
      throw new Unrepresentable(`${subject} is invalid: ${error.message}`, "", { final: true });
    }
    if (!branches.fits(result)) {
      const detail = `${subject} is of a branch that its rule does not name`;
      throw new Unrepresentable(detail, "", { isDefect: true });
    }
  }
  return results;
}

/** As every adapter does, writes an optional part of the marker only where it is present. */
function writeMarker(payload: Value, version: Version): void {
  const { markers = {}, optionalMarkers = [] } = version.declared;
  for (const [path, marker] of Object.entries(markers)) {
    const isLeftOut = optionalMarkers.includes(path) && lookup(payload, path) === undefined;
    if (marker === undefined || isLeftOut) continue;
    const parents = [...keysOf(path)];
    const key = parents.pop()!;
    let holder = payload;
    for (const parent of parents) {
      if (isObject(holder) && get(holder, parent) === undefined) set(holder, parent, {});
      holder = isObject(holder) ? get(holder, parent) : undefined;
    }
    if (isObject(holder)) set(holder, key, marker);
  }
}

export function onlyPayload(payloads: Value[]): Value {
  if (payloads.length !== 1) throw new NotOnePayload(payloads);
  return payloads[0];
}
