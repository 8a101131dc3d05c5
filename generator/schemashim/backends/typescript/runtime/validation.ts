/** Whether data is valid under a schema, and where and why it is not. */

import { join } from "./paths.js";
import {
  SETS_FLAG,
  UNION,
  type ValidationError,
  type Validator,
  compile,
  keysOfPointer,
} from "./validator.js";
import { type Fields, type Value, get } from "./values.js";

export interface Fault {
  expected: string;
  path: string;
}

/** Ever closer looks at a branch: its type, its tags and its required fields. */
const RULING_OUT: ((error: ValidationError) => boolean)[] = [
  ({ keyword, instancePath }) => keyword === "type" && !instancePath,
  (error) =>
    isTag(error) && unionOf(error) === undefined && error.instancePath.lastIndexOf("/") <= 0,
  ({ keyword, instancePath }) => keyword === "required" && !instancePath,
];
const PLAINER: Fields = {
  required: "this required field is missing",
  additionalProperties: "this key is not declared, and is not allowed as an extra one",
  unevaluatedProperties: "this key is not declared, and is not allowed as an extra one",
  anyOf: "the value fits no branch of the union",
  oneOf: "the value fits no branch of the union, or more than one",
  exactMultipleOf: "the number is not a multiple of the schema's step",
};

/** A schema whose references lead into a document. It is compiled on first use. */
export class Schema {
  readonly #document: Value;
  readonly #schema: Value;
  readonly #unions: { keyword: string; branches: Schema[] }[] = [];
  #judge: Validator | undefined;
  #explainer: Validator | undefined;

  constructor(document: Value, schema: Value = document) {
    this.#document = document;
    this.#schema = schema;
  }

  accepts(data: Value): boolean {
    return (this.#judge ??= compile(this.#document, this.#schema)).isValidObject(data);
  }

  /** Why data that it does not accept is invalid. In a union, that is its plain branch's reason. */
  fault(data: Value): Fault {
    const [first] = this.#errors(data);
    if (!first) return { expected: "the schema rejects this", path: "" };
    const union = this.#unions[unionOf(first) ?? -1];
    if (!union) return explained(first);
    const place = keysOfPointer(first.instancePath);
    const value = place.reduce((owner, key) => owner[key], data);
    let meant = union.branches.map((branch) => ({ branch, errors: branch.#errors(value) }));
    for (const rulesOut of RULING_OUT) {
      if (meant.length > 1) meant = meant.filter(({ errors }) => !errors.some(rulesOut));
    }
    const inner =
      meant.length === 1 && meant[0]!.errors.length ? meant[0]!.branch.fault(value) : undefined;
    const path = [join(place), inner?.path].filter(Boolean).join(".");
    return { expected: inner?.expected ?? PLAINER[union.keyword], path };
  }

  /** The path of an integer field, given valid data in which some numbers were made fractions. */
  integerField(data: Value): string | undefined {
    const found = this.#errors(data).find(
      (one) => one.keyword === "type" || unionOf(one) !== undefined,
    );
    return found && explained(found).path;
  }

  /** A union gives only its number. The faults of all branches, and of theirs, would be too many. */
  #errors(data: Value): readonly ValidationError[] {
    this.#explainer ??= compile(this.#document, this.#schema, (keyword, branches) => {
      const schemas = branches.map((branch) => new Schema(this.#document, branch));
      return this.#unions.push({ keyword, branches: schemas }) - 1;
    });
    return this.#explainer.validate(data).errors;
  }
}

function isTag({ keyword, params }: ValidationError): boolean {
  return keyword === "const" || (params.allowedValues as Value)?.length === 1;
}

function unionOf({ params }: ValidationError): number | undefined {
  return (params.allowedValue as Value)?.[UNION];
}

function explained({ keyword, instancePath, params, message }: ValidationError): Fault {
  const key = params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty;
  const place = [
    ...keysOfPointer(instancePath),
    ...(key === undefined ? [] : [`${key}`.slice(0, 80)]),
  ];
  const expected =
    keyword === "format"
      ? expectedFormat(String(params.format).replace("strict ", ""))
      : (get(PLAINER, keyword) ?? `the value ${message.replace(SETS_FLAG, "").slice(0, 300)}`);
  return { expected, path: join(place) };
}

function expectedFormat(name: string): string {
  const wayOut = `\`formats: {ignore: [${name}]}\` in the contract turns this check off`;
  return `expected text in the format ${name}; ${wayOut}`;
}
