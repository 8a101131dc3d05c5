/** A schema in the terms in which the validator gives the standard's verdict, and gives it soon. */

import { Validator } from "ata-validator";

import { stricterFormats } from "./formats.js";
import { isMultiple } from "./fractions.js";
import { type Fields, type Value, get, isObject, mapValues } from "./values.js";

export type { ValidationError, Validator } from "ata-validator";

declare global {
  // The validator's types name Node's class, which a project for the browser lacks.
  interface Buffer {}
}

/** The key of a union's number, in the `const` that stands for its failure. */
export const UNION = "no branch of union";
/** The validator sets the `u` flag only for a pattern with `\p`, and else takes an emoji for two. */
export const SETS_FLAG = "\\p{Any}{0}";

const BEYOND_ASCII = /(?<!\\)(?:\\\\)*\.|\[\^|\\[DSWu]|[^\0-\x7f]/;
const ONE_SCHEMA = new Set([
  "items",
  "contains",
  "unevaluatedItems",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "not",
  "if",
  "then",
  "else",
]);
const SCHEMA_LISTS = new Set(["allOf", "anyOf", "oneOf", "prefixItems"]);
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "dependentSchemas"]);

const standard: Record<string, Validator> = {};
const FORMATS = stricterFormats(
  (format) => (text) => (standard[format] ??= new Validator({ format })).isValidObject(text),
);
// The validator's own `multipleOf` allows for a small error.
const KEYWORDS = {
  exactMultipleOf: {
    type: "number",
    validate: (step: Value, value: Value) => isMultiple(value, step),
  },
};

/** With `numbered`, a union that fails gives no reason but its number. */
export function compile(
  document: Value,
  schema: Value,
  numbered?: (keyword: string, branches: Value[]) => number,
): Validator {
  const names = new Map<string, string>();
  let hasStep = false;

  function respelt(node: Value): Value {
    if (!isObject(node)) return node;
    const { $defs, $schema, $id, $ref, multipleOf, ...copy } = node;
    for (const [keyword, value] of Object.entries<Value>(copy)) {
      if (ONE_SCHEMA.has(keyword)) copy[keyword] = respelt(value);
      else if (SCHEMA_LISTS.has(keyword)) copy[keyword] = value.map(respelt);
      else if (SCHEMA_MAPS.has(keyword)) copy[keyword] = mapValues(value, respelt);
    }
    for (const keyword of ["anyOf", "oneOf"].filter((one) => one in copy)) {
      copy[keyword] = copy[keyword].map((one: Value, n: number) =>
        guarded(one, node[keyword][n], document),
      );
      if (!numbered) continue;
      const failure = { const: { [UNION]: numbered(keyword, node[keyword]) } };
      copy.allOf = [...(copy.allOf ?? []), { if: { [keyword]: copy[keyword] }, else: failure }];
      delete copy[keyword];
    }
    if ($ref && !names.has($ref)) names.set($ref, `d${names.size}`);
    if ($ref) copy.$ref = `#/$defs/${names.get($ref)}`;
    if (multipleOf) [copy.exactMultipleOf, hasStep] = [multipleOf, true];
    if (`strict ${copy.format}` in FORMATS) copy.format = `strict ${copy.format}`;
    if (copy.pattern) copy.pattern = byCodePoint(copy.pattern);
    if (copy.patternProperties) {
      const entries = Object.entries(copy.patternProperties);
      copy.patternProperties = Object.fromEntries(
        entries.map(([key, one]) => [byCodePoint(key), one]),
      );
    }
    return copy;
  }

  const root = respelt(isObject(schema) ? schema : { allOf: [schema] });
  // The map grows. Only the definitions that are reached are compiled.
  for (const [reference, name] of names)
    (root.$defs ??= {})[name] = respelt(resolve(document, reference));
  const keywords = hasStep ? { keywords: KEYWORDS } : {};
  return new Validator(root, {
    useDefaults: false,
    richErrors: false,
    formats: FORMATS,
    ...keywords,
    // The code that it generates to list faults can itself fail, as on CycloneDX's schema.
    engine: numbered ? "interpreter" : "auto",
  });
}

/** A branch's tags are tested first. Else a recursive union would take exponential time. */
function guarded(branch: Value, original: Value, document: Value): Value {
  const tags = JSON.stringify(original).includes('"$ref"') ? tagsOf(original, document) : [];
  return tags.length ? { if: { allOf: tags }, then: branch, else: false } : branch;
}

/** What a schema asks of an object without looking into its members. */
function tagsOf(node: Value, document: Value): Fields[] {
  if (!isObject(node)) return [];
  const listing = (member: Value): Value => {
    if (member.const !== undefined) return { const: member.const };
    return member.enum
      ? { enum: member.enum }
      : member.$ref && listing(resolve(document, member.$ref));
  };
  const listed = Object.entries<Value>(mapValues(node.properties ?? {}, listing)).filter(
    ([, one]) => one,
  );
  const parts = [...(node.allOf ?? []), node.$ref && resolve(document, node.$ref)];
  return [
    ...(listed.length ? [{ properties: Object.fromEntries(listed) }] : []),
    ...(node.required?.length ? [{ required: node.required }] : []),
    ...parts.flatMap((part) => tagsOf(part, document)),
  ];
}

function byCodePoint(pattern: string): string {
  return BEYOND_ASCII.test(pattern) ? pattern + SETS_FLAG : pattern;
}

export function keysOfPointer(pointer: string): string[] {
  const tokens = pointer.split("/").slice(1);
  return tokens.map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function resolve(document: Value, reference: string): Value {
  const keys = keysOfPointer(decodeURIComponent(reference));
  const found = keys.reduce((node, key) => node && get(node, key), document);
  if (!/^#(\/|$)/.test(reference) || found === undefined) {
    throw new TypeError(`the schema's reference ${reference} is no pointer into it`);
  }
  return found;
}
