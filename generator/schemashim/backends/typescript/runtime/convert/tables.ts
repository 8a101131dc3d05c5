/** Tables of values. */

import { Unrepresentable } from "../errors.js";
import { type Value, copied, identity } from "../values.js";

/** Pairs of source and target value; the first match wins. */
export class ValueTable {
  readonly targets: Map<string, Value>;
  readonly taken: Set<string>;

  constructor(pairs: [Value, Value][]) {
    this.targets = new Map(
      [...pairs].reverse().map(([source, target]) => [identity(source), target]),
    );
    this.taken = new Set(pairs.map(([, target]) => identity(target)));
  }
}

export function translate(
  value: Value,
  { table, lossy = false, at = "" }: { table: ValueTable; lossy?: boolean; at?: string },
): Value {
  const key = identity(value);
  if (table.targets.has(key)) return copied(table.targets.get(key));
  if (table.taken.has(key) && !lossy)
    throw new Unrepresentable("in the target version this value stands for another", at);
  return value;
}
