/** The consumer's side of an envelope. */

import type { Contract } from "./contract.js";
import {
  ContractMismatch,
  ToolError,
  UnsupportedVersion,
  VersionChanged,
  nested,
} from "./errors.js";
import { lookup } from "./paths.js";
import { type Value, identity, isObject } from "./values.js";
import { inputOf, quoted } from "./version.js";

const MAX_REMEMBERED = 1000;

export interface ReaderOptions {
  /** It gets each distinct warning once. By default they go to `console.warn`. */
  onWarning?: (warning: unknown) => void;
}

export class EnvelopeReader<Parsed> {
  /** The version of the first response, which all later ones must have. */
  version: string | undefined;
  readonly #contract: Contract;
  readonly #onWarning: (warning: unknown) => void;
  readonly #logged = new Set<string>();

  constructor(contract: Contract, { onWarning = log }: ReaderOptions = {}) {
    this.#contract = contract;
    this.#onWarning = onWarning;
  }

  /** The parsed data of a response. */
  read(envelope: unknown): Parsed {
    const { data: response, ...input } = inputOf(envelope);
    if (!isObject(response)) throw new ContractMismatch("expected an envelope, which is an object");
    if (response.ok === false) {
      const code = lookup(response, "error.code");
      const reason = typeof code === "string" ? ` with ${quoted(code)}` : "";
      throw new ToolError(`the tool failed${reason}`, response.error);
    }
    const name = lookup(response, "meta.schema_version");
    if (typeof name !== "string") {
      throw new UnsupportedVersion("the response does not say its version", "meta.schema_version");
    }
    if ((this.version ?? name) !== name) {
      throw new VersionChanged(
        `expected version ${this.version}, as before, and got ${quoted(name)}`,
      );
    }
    this.#contract.version(name);
    if (response.ok !== true || response.data === undefined) {
      throw new ContractMismatch("expected an envelope with ok and data");
    }
    this.version = name;
    if (Array.isArray(response.warnings)) response.warnings.forEach(this.#warnOnce, this);
    try {
      return this.#contract.parseInput(
        { ...input, data: response.data, key: "data" },
        { source: name },
      );
    } catch (error) {
      throw nested(error, "data");
    }
  }

  #warnOnce(warning: Value): void {
    const key = identity([
      lookup(warning, "code"),
      lookup(warning, "field") ?? lookup(warning, "message"),
    ]);
    if (this.#logged.has(key) || this.#logged.size >= MAX_REMEMBERED) return;
    this.#logged.add(key);
    this.#onWarning(warning);
  }
}

/** Quoted, so that the producer's text cannot pass for a line of the log. */
function log(warning: unknown): void {
  console.warn("%s: %s", identity(lookup(warning, "code")), identity(lookup(warning, "message")));
}
