/** Takes a tool's arguments from the caller's version to the function's. */

import { type Contract, argument } from "./contract.js";
import { ContractError, ContractMismatch, InvalidInput } from "./errors.js";
import { join, split } from "./paths.js";
import type { Fields, Value } from "./values.js";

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
      const unknown = Object.keys(data).find((name) => !declares(schema, schema, name));
      if (unknown === undefined) return data;
      throw new InvalidInput("the tool takes no such argument", join([unknown]));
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

/** Whether some branch of the schema names the key, or has a schema for keys like it. */
function declares(root: Value, node: Value, key: string): boolean {
  if (typeof node !== "object") return false;
  if (Object.hasOwn(node.properties ?? {}, key) || node.required?.includes(key)) return true;
  if (node.additionalProperties || node.unevaluatedProperties) return true;
  const patterns = Object.keys(node.patternProperties ?? {});
  if (patterns.some((pattern) => new RegExp(pattern, "u").test(key))) return true;
  const parts = [node.allOf, node.anyOf, node.oneOf, node.then, node.else].flat();
  parts.push(...Object.values(node.dependentSchemas ?? {}));
  if (node.$ref) parts.push(root.$defs[node.$ref.slice("#/$defs/".length)]);
  return parts.some((part) => declares(root, part, key));
}

/** The schema with its root in place, where an agent looks for the arguments. */
export function inputSchemaOf(schema: Value): object {
  const { $ref, ...own } = schema;
  const target = $ref && schema.$defs[$ref.slice("#/$defs/".length)];
  return { ...target, ...own, type: "object" };
}
