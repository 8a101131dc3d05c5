/** One version of a contract, and its verdict on a payload. */

import { type Copy, requireAgreement, withCopy, withOriginal } from "./copies.js";
import { type Decoded, decode, isText, reading, textOf, withWrittenFractions } from "./decoding.js";
import { ContractMismatch, InvalidJson, Unrepresentable, UnsupportedVersion } from "./errors.js";
import type { Policy } from "./fields.js";
import { isLarge, jsonOf } from "./inputs.js";
import { lookup } from "./paths.js";
import { type Fault, Schema } from "./validation.js";
import { type Fields, type Value, get, mapped, same } from "./values.js";

export interface DeprecatedField {
  path: string;
  use?: string;
  removedIn?: string;
}

export interface Declaration {
  contract: string;
  name: string;
  schema: Value;
  /** By path. That of a part which the version lacks is `undefined`. */
  markers?: Fields;
  optionalMarkers?: string[];
  copies?: Copy[];
  deprecatedFields?: DeprecatedField[];
  deprecated?: boolean;
  sunset?: string;
  retired?: boolean;
  /** As in draft 4, 1.0 is no integer. */
  hasStrictIntegers?: boolean;
  /** The contract's fractions and large numbers. One that is rounded to them cannot be judged. */
  namedNumbers?: number[];
}

/** A payload, with the text that it came as. */
export interface Input extends Decoded {
  text?: string;
  /** The payload is under this key of the text. */
  key?: string;
}

export function inputOf(payload: unknown): Input {
  if (!isText(payload)) return jsonOf(payload);
  const text = textOf(payload);
  const input: Input = decode(text);
  input.text = text;
  return input;
}

export class Version {
  readonly declared: Declaration;
  readonly name: string;
  readonly title: string;
  readonly #schema: Schema;
  readonly #copies: Copy[];
  readonly #types = new Map<string, Version>();

  constructor(declared: Declaration, part: Value = declared.schema) {
    this.declared = declared;
    this.name = declared.name;
    this.title = `${declared.contract} version ${declared.name}`;
    this.#schema = new Schema(declared.schema, part);
    this.#copies = declared.copies ?? [];
  }

  /** The version as the judge of one type of its API. */
  ofType(name: string): Version {
    let version = this.#types.get(name);
    if (!version) {
      const { schema } = this.declared;
      const roots: Value[] = schema.allOf ?? [schema];
      const allOf = roots.flatMap((root) => get(root.properties ?? {}, name) ?? []);
      if (!allOf.length) throw new UnsupportedVersion(`${this.title} has no type ${quoted(name)}`);
      this.#types.set(name, (version = new Version(this.declared, { allOf })));
    }
    return version;
  }

  /** A consumer's judge. It goes on reading the version after the producer has retired it. */
  reader(schema: Value = this.declared.schema): Version {
    return new Version({ ...this.declared, schema, retired: false });
  }

  /** Decodes the payload if it is text, and returns it if it is valid. */
  check(payload: unknown): Value {
    return this.judge(inputOf(payload));
  }

  judge(input: Input): Value {
    const { data } = input;
    if (this.declared.retired) throw new UnsupportedVersion(`${this.title} is retired`);
    reading.written = input.written;
    if (!this.#schema.accepts(data)) throw this.#mismatch(this.#fault(data));
    if (input.hasLarge || input.written || this.declared.hasStrictIntegers)
      this.#requireExact(input);
    for (const copy of this.#copies) requireAgreement(copy, data);
    return data;
  }

  #mismatch({ expected, path }: Fault): ContractMismatch {
    return new ContractMismatch(`${expected} (in ${this.title})`, path);
  }

  /** Another version's payload has many faults, of which the marker explains the rest. */
  #fault(data: Value): Fault {
    const fault = this.#schema.fault(data);
    for (const [path, marker] of Object.entries(this.declared.markers ?? {})) {
      const found = lookup(data, path);
      if ((typeof found !== "string" && typeof found !== "number") || same(found, marker)) continue;
      if (marker !== undefined) return { expected: `expected the marker ${quoted(marker)}`, path };
      if (!fault.path) return { expected: "expected no marker", path };
    }
    return fault;
  }

  /** The schema has passed the numbers as doubles, which may not be what was written. */
  #requireExact({ data, hasLarge, written, text, key }: Input): void {
    const named = this.declared.namedNumbers ?? [];
    const refuse = (): never => {
      throw new InvalidJson("expected a number that a double tells from those in the contract");
    };
    if (named.some((number) => written?.rounded.has(number))) refuse();
    if (hasLarge) {
      const fraction = (large: number) => Math.sign(large) * (2 ** 51 + 0.5);
      const probe = mapped(data, (one) =>
        !isLarge(one) ? one : named.includes(one) ? refuse() : fraction(one),
      );
      const path = this.#schema.integerField(probe);
      if (path !== undefined) throw new InvalidJson("expected an integer within 2^53", path);
    }
    if (this.declared.hasStrictIntegers && text && /[0-9](?:\.0|[eE])/.test(text)) {
      const probe = withWrittenFractions(text);
      const path = this.#schema.integerField(key ? probe[key] : probe);
      const expected = "expected an integer written without a fraction";
      if (path !== undefined) throw this.#mismatch({ expected, path });
    }
  }

  /** The data with each lone copy read as its original; the same object if there is none. */
  withOriginals(data: Value): Value {
    return this.#copies.reduce((result, copy) => withOriginal(copy, result), data);
  }

  /** A copy's schema may be looser than its original's, on which an adapter relies. */
  withValidOriginals(data: Value): Value {
    const restored = this.withOriginals(data);
    if (restored === data || this.#schema.accepts(restored)) return restored;
    const { expected, path } = this.#schema.fault(restored);
    throw new Unrepresentable(
      `a lone copy does not fit in the place of its original: ${expected}`,
      path,
    );
  }

  /** The data with each copy made from its original. */
  withCopies(data: Value, policy?: Policy): Value {
    return this.#copies.reduce((result, copy) => withCopy(copy, result, policy), data);
  }
}

export function quoted(value: unknown): string {
  return (typeof value === "string" ? JSON.stringify(value) : String(value)).slice(0, 80);
}
