/** Runs the test vectors that the Python package's tests run too. */

import { ContractError } from "./errors.js";
import type { Value } from "./values.js";

/** `call` is `check`, `adapt` with `to`, or `read` with `consumer`. */
export interface Call {
  call: string;
  to?: string;
  consumer?: string;
  result?: Value;
  error?: string;
}

export interface Vector {
  name: string;
  source: string;
  type?: string;
  payload: Value;
  params?: Value;
  calls: Call[];
}

/** The call with the `result` or `error` that this package gives. `stubs` has the consumers' names. */
export function answered(contract: Value, stubs: Value, vector: Vector, asked: Call): Call {
  const { result, error, ...call } = asked;
  const { source, type, params } = vector;
  const text = JSON.stringify(vector.payload);
  try {
    if (call.call === "check") {
      contract.check(text, { source, type });
      return call;
    }
    const given = call.consumer
      ? contract.consumers[stubs[call.consumer].typescript](text)
      : contract.adapt(text, { source, type, params, to: call.to });
    const json = JSON.stringify(given, (_, value) =>
      typeof value === "bigint" ? Number(value) : value,
    );
    return { ...call, result: JSON.parse(json) };
  } catch (thrown) {
    if (thrown instanceof ContractError) return { ...call, error: thrown.code };
    throw thrown;
  }
}
