/** The one module that knows the validator. */

import { type ValidationError, Validator } from "ata-validator";

import { stricterFormats } from "./formats.js";
import { isMultiple } from "./fractions.js";
import { join } from "./paths.js";
import { type Fields, type Value, get, isObject, mapValues } from "./values.js";

declare global {
  // The validator's types name Node's class, which a project for the browser lacks.
  interface Buffer {}
}

export interface Fault {
  expected: string;
  path: string;
}

const ONE_SCHEMA = new Set([
  "items", "contains", "unevaluatedItems", "additionalProperties", "unevaluatedProperties",
  "propertyNames", "not", "if", "then", "else",
]);
const SCHEMA_LISTS = new Set(["allOf", "anyOf", "oneOf", "prefixItems"]);
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "dependentSchemas"]);
const UNIONS = ["anyOf", "oneOf"];
const BEYOND_ASCII = /(?<!\\)(?:\\\\)*\.|\[\^|\\[DSWu]|[^\0-\x7f]/;
const SETS_FLAG = "\\p{Any}{0}";
const PLAINER: Fields = {
  required: "this required field is missing",
  additionalProperties: "this key is not declared, and is not allowed as an extra one",
  unevaluatedProperties: "this key is not declared, and is not allowed as an extra one",
  anyOf: "the value fits no branch of the union",
  oneOf: "the value fits no branch of the union, or more than one",
  exactMultipleOf: "the number is not a multiple of the schema's step",
};

const standardFormats: Record<string, Validator> = {};
const FORMATS = stricterFormats(
  (format) => (text) => (standardFormats[format] ??= new Validator({ format })).isValidObject(text),
);

/** A schema whose references lead into a document. It is compiled on first use. */
export class Schema {
  readonly #document: Value;
  readonly #schema: Value;
  #compiled: Validator | undefined;

  constructor(document: Value, schema: Value = document) {
    this.#document = document;
    this.#schema = schema;
  }

  get #validator(): Validator {
    return (this.#compiled ??= compile(this.#document, this.#schema));
  }

  accepts(data: Value): boolean {
    return this.#validator.isValidObject(data);
  }

  /** Why data that it does not accept is invalid. */
  fault(data: Value): Fault {
    const [first] = this.#validator.validate(data).errors;
    return first ? explained(first) : { expected: "the schema rejects this", path: "" };
  }

  /** The path of an integer field, given valid data in which some numbers were made fractions. */
  integerField(data: Value): string | undefined {
    const { errors } = this.#validator.validate(data);
    const found = errors.find(({ keyword }) => keyword === "type" || UNIONS.includes(keyword));
    return found && explained(found).path;
  }
}

function compile(document: Value, schema: Value): Validator {
  const names = new Map<string, string>();
  const named = (reference: string) => {
    if (!names.has(reference)) names.set(reference, `d${names.size}`);
    return `#/$defs/${names.get(reference)}`;
  };
  const root = respelt(schema, named);
  const $defs: Fields = {};
  // The map grows. Only the definitions that are reached are compiled.
  for (const [reference, name] of names) $defs[name] = respelt(resolve(document, reference), named);
  const whole = isObject(root) ? root : { allOf: [root] };
  const hasStep = JSON.stringify([root, $defs]).includes('"exactMultipleOf":');
  const exactMultipleOf = {
    type: "number",
    validate: (step: Value, number: Value) => isMultiple(number, step),
  };
  return new Validator(names.size ? { ...whole, $defs } : whole, {
    useDefaults: false,
    richErrors: false,
    formats: FORMATS,
    ...(hasStep && { keywords: { exactMultipleOf } }),
  });
}

/** A copy in the terms in which the validator gives the standard's verdict. */
function respelt(node: Value, named: (reference: string) => string): Value {
  if (!isObject(node)) return node;
  const { $defs, $schema, $id, multipleOf, ...copy } = node;
  const inner = (member: Value) => respelt(member, named);
  for (const [keyword, value] of Object.entries<Value>(copy)) {
    if (ONE_SCHEMA.has(keyword)) copy[keyword] = inner(value);
    else if (SCHEMA_LISTS.has(keyword)) copy[keyword] = value.map(inner);
    else if (SCHEMA_MAPS.has(keyword)) copy[keyword] = mapValues(value, inner);
  }
  if (copy.$ref) copy.$ref = named(copy.$ref);
  if (multipleOf) copy.exactMultipleOf = multipleOf; // Its own check allows for a small error.
  if (`strict ${copy.format}` in FORMATS) copy.format = `strict ${copy.format}`;
  if (copy.pattern) copy.pattern = byCodePoint(copy.pattern);
  if (copy.patternProperties) {
    const entries = Object.entries(copy.patternProperties);
    copy.patternProperties = Object.fromEntries(entries.map(([key, one]) => [byCodePoint(key), one]));
  }
  return copy;
}

/** The validator sets the `u` flag only for a pattern with `\p`, and else takes an emoji for two. */
function byCodePoint(pattern: string): string {
  return BEYOND_ASCII.test(pattern) ? pattern + SETS_FLAG : pattern;
}

function keysOfPointer(pointer: string): string[] {
  return pointer.split("/").slice(1).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function resolve(document: Value, reference: string): Value {
  const keys = keysOfPointer(decodeURIComponent(reference));
  const found = keys.reduce((node, key) => node && get(node, key), document);
  if (!reference.startsWith("#") || found === undefined) {
    throw new TypeError(`the schema's reference ${reference} is no pointer into it`);
  }
  return found;
}

function explained({ keyword, instancePath, params, message }: ValidationError): Fault {
  const key = params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty;
  const place = [...keysOfPointer(instancePath), ...(key === undefined ? [] : [`${key}`.slice(0, 80)])];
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
