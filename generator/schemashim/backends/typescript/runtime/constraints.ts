/** The checks that an adapter makes where its result cannot be proved valid. */

import { Unrepresentable, tooLarge } from "./errors.js";
import { isLarge } from "./inputs.js";
import { Schema } from "./validation.js";
import type { Value } from "./values.js";
import type { Version } from "./version.js";

/** A schema whose references lead into a version's document. */
export class Constraint {
  readonly #title: string;
  readonly #schema: Schema;

  constructor(version: Version, schema: Value) {
    this.#title = version.title;
    this.#schema = new Schema(version.declared.schema, schema);
  }

  readonly fits = (value: Value): boolean => value !== undefined && this.#schema.accepts(value);

  require(value: Value, { at = "", final = false } = {}): void {
    if (this.fits(value)) return;
    const { expected, path } =
      value === undefined ? { expected: "it needs a value", path: "" } : this.#schema.fault(value);
    const detail = `${this.#title} cannot hold this: ${expected}`;
    throw new Unrepresentable(detail, path, { final }).nestUnder(at);
  }
}

/** For a number that becomes an integer. */
export function requireExact(value: Value, at = ""): void {
  if (isLarge(value)) throw tooLarge(at);
}
