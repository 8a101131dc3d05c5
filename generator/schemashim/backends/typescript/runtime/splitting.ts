/** Payloads that become several, or none. */

import type { Constraint } from "./constraints.js";
import { ContractError, NotOnePayload, Unrepresentable } from "./errors.js";
import { callHook } from "./hooks.js";
import { type Value, isObject } from "./values.js";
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

export function onlyPayload(payloads: Value[]): Value {
  if (payloads.length !== 1) throw new NotOnePayload(payloads);
  return payloads[0];
}
