/** Takes a tool's arguments from the caller's version to the function's. */

import { type Contract, argument } from "./contract.js";
import { ContractError, ContractMismatch, InvalidInput } from "./errors.js";
import { type Place, join, split } from "./paths.js";
import { type Fields, type Value, get, isObject } from "./values.js";

/**
 * A value's number, a field's keys in the source and in the target, and the field's own number.
 * Where the keys are null, it is about each element or entry.
 */
type Move = [number, string[] | null, string[] | null, number | null];

interface AdapterMoves {
  source: string;
  target: string;
  root: number;
  moves: Move[];
}

/** A contract of a tool's arguments. */
export class Arguments {
  readonly contract: Contract;
  readonly #table: AdapterMoves[];

  constructor(contract: Contract, table: AdapterMoves[]) {
    this.contract = contract;
    this.#table = table;
  }

  /** The arguments in version `to`. An error has the caller's names. */
  adapted(sent: Value, version: string, to: string, params?: Fields): Value {
    let reached = version;
    try {
      let data = this.contract.version(version).check(sent);
      for (const step of this.#route(version, to)) {
        const values = step.params?.map((name) => argument(params, name, step.source, step.target));
        data = step.convert!(data, ...(values ?? []));
        reached = step.target;
      }
      const { schema } = this.contract.version(to).declared;
      // The function would pass over any other argument without a word.
      const [unknown] = undeclared(schema, [schema], data, []);
      if (unknown === undefined) return data;
      throw new InvalidInput("the tool takes no such argument", join(unknown));
    } catch (error) {
      const isInvalid = error instanceof ContractMismatch;
      const told = isInvalid ? new InvalidInput(error.detail, error.path) : error;
      throw this.inCallersNames(told, version, reached);
    }
  }

  /** An error about the arguments of version `reached`, as a caller of `version` names them. */
  inCallersNames(error: unknown, version: string, reached: string): unknown {
    if (!(error instanceof ContractError) || !error.path) return error;
    let place = split(error.path).map((step) => (typeof step === "string" ? step : "*"));
    for (const { source, target } of [...this.#route(version, reached)].reverse()) {
      const adapter = this.#table.find((one) => one.source === source && one.target === target);
      if (adapter) place = movedBack(adapter.moves, adapter.root, place);
    }
    error.path = "";
    return error.nestUnder(join(place));
  }

  #route(version: string, to: string) {
    return this.contract.routes(this.contract.version(version)).get(to)!;
  }
}

function movedBack(moves: Move[], value: number | null, place: string[]): string[] {
  const [found] = moves
    .filter(([own, , target]) => own === value && (target ?? []).every((key, i) => key === place[i]))
    .sort((a, b) => (b[2]?.length ?? -1) - (a[2]?.length ?? -1));
  if (!found || !place.length) return place;
  const [, source, target, inner] = found;
  const rest = place.slice(target?.length ?? 1);
  return [...(source ?? place.slice(0, 1)), ...movedBack(moves, inner, rest)];
}

/** The keys that no branch declares, in the objects whose schemas list their keys. */
function undeclared(root: Value, nodes: Value[], value: Value, place: Place): Place[] {
  const parts = nodes.flatMap((node) => partsOf(root, node));
  if (Array.isArray(value)) {
    return value.flatMap((element, index) => {
      const inner = parts.map((part) => part.prefixItems?.[index] ?? part.items);
      return undeclared(root, inner, element, [...place, index]);
    });
  }
  if (!isObject(value)) return [];
  const listsKeys = parts.some((part) => part.properties);
  return Object.entries(value).flatMap(([key, member]) => {
    const inner = parts.flatMap((part) => schemasOf(part, key));
    if (listsKeys && !inner.length) return [[...place, key]];
    return undeclared(root, inner, member, [...place, key]);
  });
}

/** The schema, and all others that may apply to the same value. */
function partsOf(root: Value, node: Value): Value[] {
  if (!isObject(node)) return [];
  const inner = [node.allOf, node.anyOf, node.oneOf, node.then, node.else].flat();
  inner.push(...Object.values(node.dependentSchemas ?? {}));
  if (node.$ref) inner.push(root.$defs[node.$ref.slice("#/$defs/".length)]);
  return [node, ...inner.flatMap((part) => partsOf(root, part))];
}

function schemasOf(node: Value, key: string): Value[] {
  const matching = Object.entries(node.patternProperties ?? {})
    .filter(([pattern]) => new RegExp(pattern, "u").test(key))
    .map(([, schema]) => schema);
  const named = [get(node.properties ?? {}, key), ...matching].filter(Boolean);
  if (named.length) return named;
  const other = node.additionalProperties ?? node.unevaluatedProperties;
  return [other ?? node.required?.includes(key)].filter(Boolean);
}

/** The schema with its root in place, where an agent looks for the arguments. */
export function inputSchemaOf(schema: Value): object {
  const { $ref, ...own } = schema;
  const target = $ref && schema.$defs[$ref.slice("#/$defs/".length)];
  return { ...target, ...own, type: "object" };
}
