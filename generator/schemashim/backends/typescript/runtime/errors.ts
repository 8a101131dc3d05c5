/** The errors that parsers and adapters throw. No message holds a value from the payload. */

/** A payload that the contract does not allow, or that cannot be converted. */
export class ContractError extends Error {
  override name = "ContractError";
  readonly code: string = "contract_error";
  readonly detail: string;
  /** The place in the payload, such as `data.stations.3.name`; empty for the whole. */
  path = "";

  constructor(detail: string, path = "") {
    super(detail);
    this.detail = detail;
    this.nestUnder(path);
  }

  /** Extends the path on the way out, so that the way in need not track it. */
  nestUnder(parent: string): this {
    this.path = [parent, this.path].filter(Boolean).join(".");
    this.message = this.path ? `${this.path}: ${this.detail}` : this.detail;
    return this;
  }
}

/** Not JSON, or past the limits of size, depth and precision. */
export class InvalidJson extends ContractError {
  override readonly code = "invalid_json";
}

/** Not valid under the version that was to be read. */
export class ContractMismatch extends ContractError {
  override readonly code = "contract_mismatch";
}

/** An unknown, missing or retired version, or no declared way to the target. */
export class UnsupportedVersion extends ContractError {
  override readonly code = "unsupported_version";
}

/** Valid, but the target version cannot hold it. */
export class Unrepresentable extends ContractError {
  override readonly code = "unrepresentable";
  /** The contract asks for it, so only a rule's `unfit: omit` recovers from it. */
  final: boolean;
  /** A hook has failed, and nothing may hide that. */
  readonly isDefect: boolean;

  constructor(detail: string, path = "", { final = false, isDefect = false } = {}) {
    super(detail, path);
    this.final = final || isDefect;
    this.isDefect = isDefect;
  }
}

/** The route for this payload needs a parameter that the call did not give. */
export class MissingParameter extends Unrepresentable {}

/** The payload becomes several, or none. `adaptAll` catches this, and returns them. */
export class NotOnePayload extends Unrepresentable {
  readonly #payloads: unknown[]; // Private, so that a logged error shows no payload.

  constructor(payloads: unknown[]) {
    const detail = `this becomes ${payloads.length} payloads, and only adaptAll gives other than one`;
    super(detail, "", { final: true });
    this.#payloads = payloads;
  }

  get payloads(): unknown[] {
    return this.#payloads;
  }
}

/** Two fields that must agree differ. */
export class ConflictingFields extends ContractError {
  override readonly code = "conflicting_fields";
}

/** A `Reader` saw the version change between responses. */
export class VersionChanged extends ContractError {
  override readonly code = "version_changed";
}

/** The producer answered `ok: false`. */
export class ToolError extends ContractError {
  override readonly code = "tool_error";
  /** The envelope's `error`, as the producer sent it. */
  readonly error: unknown;

  constructor(detail: string, error: unknown) {
    super(detail);
    this.error = error;
  }
}

/** A tool was called with arguments that it does not take. */
export class InvalidInput extends ContractError {
  override readonly code = "invalid_input";
}

/** For a `catch` that only adds to the path. */
export function nested(error: unknown, parent: string): unknown {
  return error instanceof ContractError ? error.nestUnder(parent) : error;
}

/** Final, since an `unfit` that recovered here would give what Python does not. */
export function tooLarge(at = ""): Unrepresentable {
  return new Unrepresentable("a number cannot hold an integer beyond 2^53", at, { final: true });
}
