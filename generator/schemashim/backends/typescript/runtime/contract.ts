/** A contract's versions and the adapters between them. */

import {
  InvalidJson,
  MissingParameter,
  NotOnePayload,
  Unrepresentable,
  UnsupportedVersion,
  tooLarge,
} from "./errors.js";
import { jsonOf } from "./inputs.js";
import { lookup } from "./paths.js";
import { type Fields, type Value, get, isObject, same } from "./values.js";
import { type Input, type Version, inputOf, quoted } from "./version.js";

/** What becomes of one type. Without `convert` it passes as it is. */
export interface Step {
  /** Its name in the target version, if that is another. */
  renamed?: string;
  /** It takes valid data, and then the parameters. */
  convert?: (data: Value, ...params: Value[]) => Value;
  params?: string[];
}

export interface Adapter {
  source: string;
  target: string;
  isUp?: boolean;
  /** By the source's type; a payload contract has one, with an empty name. Null has no target. */
  types: Record<string, Step | null>;
}

export interface ReadOptions {
  /** The payload's version. Without it, the payload's marker tells. */
  source?: string | undefined;
  /** In an API, the payload's type, as that version names it. */
  type?: string | undefined;
}

export interface AdaptOptions extends ReadOptions {
  to: string;
  params?: Record<string, unknown> | undefined;
}

type Route = (Step & { source: string; target: string })[];

interface Declaration {
  name: string;
  versions: Version[];
  adapters: Adapter[];
  versionFields?: string[];
  isApi?: boolean;
  /** By version and type, for those in which `parse` has digits to convert. */
  parsers?: Record<string, Record<string, (data: Value) => Value>>;
}

export class Contract {
  readonly name: string;
  readonly supported: string[];
  readonly #declared: Declaration;
  readonly #versions: Map<string, Version>;
  readonly #params: Set<string>;
  readonly #routes = new Map<Version, Map<string, Route>>();

  constructor(declared: Declaration) {
    const { name, versions, adapters } = (this.#declared = declared);
    const steps = adapters.flatMap((adapter) => Object.values(adapter.types));
    this.name = name;
    this.supported = versions.filter((one) => !one.declared.retired).map((one) => one.name);
    this.#versions = new Map(versions.map((version) => [version.name, version]));
    this.#params = new Set(steps.flatMap((step) => step?.params ?? []));
  }

  /** The version of this name, unless it is unknown or retired. */
  version(name: string): Version {
    const version = this.#versions.get(name);
    if (!version) {
      const hint = typeof name === "string" ? "" : ", since names are text";
      throw this.#unsupported(`${this.name} has no version ${quoted(name)}${hint}`);
    }
    if (version.declared.retired) throw this.#unsupported(`${version.title} is retired`);
    return version;
  }

  #unsupported(detail: string, path = ""): UnsupportedVersion {
    return new UnsupportedVersion(`${detail}; supported: ${this.supported.join(", ")}`, path);
  }

  /** The judge of the data: by `source` or else by its marker, and in an API by its type. */
  #identify(data: Value, { source, type }: ReadOptions): Version {
    const version = source === undefined ? this.#marked(data) : this.version(source);
    if (!this.#declared.isApi) return version;
    if (type === undefined) throw new TypeError(`${this.name} is an API, so give the type`);
    return version.ofType(type);
  }

  #marked(data: Value): Version {
    const { versionFields: fields = [], versions } = this.#declared;
    if (!fields.length)
      throw this.#unsupported(`${this.name} payloads carry no version, so give the source`);
    const parts = fields.map((field) => lookup(data, field));
    const isMarked = parts.some((part) => part !== undefined);
    const [found, other] = versions.filter(({ declared: { markers = {}, optionalMarkers = [] } }) =>
      fields.every((field, index) => {
        const isLeftOut = isMarked && parts[index] === undefined && optionalMarkers.includes(field);
        return isLeftOut || same(get(markers, field), parts[index]);
      }),
    );
    if (found && !other) return this.version(found.name);
    if (isMarked) throw this.#unsupported(`this marks no version of ${this.name}`, fields[0]);
    const whole = isObject(data) ? "" : ", since the payload is not one object";
    throw this.#unsupported(`the version marker is missing${whole}`, fields[0]);
  }

  check(payload: unknown, options: ReadOptions = {}): Value {
    const input = inputOf(payload);
    return this.#identify(input.data, options).judge(input);
  }

  parse(payload: unknown, options: ReadOptions = {}): Value {
    return this.parseInput(inputOf(payload), options);
  }

  parseInput(input: Input, options: ReadOptions): Value {
    const version = this.#identify(input.data, options);
    const type = this.#declared.isApi ? options.type! : "";
    let data = version.judge(input);
    if (type.includes(" "))
      throw new UnsupportedVersion(`${type} is a message, and only components are parsed`);
    try {
      data = version.withValidOriginals(data);
    } catch (error) {
      if (!(error instanceof Unrepresentable)) throw error; // Else the copy stays alone.
    }
    const parser = get(get(this.#declared.parsers ?? {}, version.name) ?? {}, type);
    return parser ? parser(data) : data;
  }

  adapt(payload: unknown, options: AdaptOptions): Value {
    return this.adaptInput(inputOf(payload), options);
  }

  adaptAll(payload: unknown, options: AdaptOptions): Value[] {
    return allOf(() => this.adapt(payload, options));
  }

  adaptInput(input: Input, options: AdaptOptions): Value {
    const { to, params } = options;
    for (const name in params) {
      if (!this.#params.has(name)) throw new TypeError(`${this.name} has no parameter ${name}`);
    }
    this.version(to);
    const version = this.#identify(input.data, options);
    const route = this.routes(version, this.#declared.isApi ? options.type! : "").get(to);
    // A type that the target lacks is told before the payload's faults.
    const data = route || !this.#declared.isApi ? version.judge(input) : undefined;
    if (!route) {
      throw new UnsupportedVersion(`no declared mappings lead from ${version.title} to ${to}`);
    }
    return follow(route, data, params);
  }

  /** The shortest route to each version that can be reached, without the steps that do nothing. */
  routes(start: Version, type = ""): Map<string, Route> {
    let routes = this.#routes.get(start);
    if (routes) return routes;
    this.#routes.set(start, (routes = new Map([[start.name, []]])));
    const names = new Map([[start.name, type]]);
    // The map grows.
    for (const [version, name] of names) {
      for (const { source, target, isUp = false, types } of this.#declared.adapters) {
        const step: Step | null = Object.hasOwn(types, name) ? (types[name] ?? null) : {};
        if (source !== version || names.has(target) || !step || !travels(name, isUp)) continue;
        names.set(target, step.renamed ?? name);
        routes.set(target, [
          ...routes.get(source)!,
          ...(step.convert ? [{ ...step, source, target }] : []),
        ]);
      }
    }
    return routes;
  }
}

function follow(route: Route, data: Value, params: Fields | undefined): Value {
  for (const step of route) {
    const values = step.params?.map((name) => argument(params, name, step.source, step.target));
    try {
      data = values ? step.convert!(data, ...values) : step.convert!(data);
    } catch (error) {
      if (!(error instanceof NotOnePayload)) throw error;
      // Each part goes on alone, and a later mapping may omit all but one.
      const rest = route.slice(route.indexOf(step) + 1);
      const results = error.payloads.flatMap((part) => allOf(() => follow(rest, part, params)));
      if (results.length !== 1) throw new NotOnePayload(results);
      return results[0];
    }
  }
  return data;
}

/** Each payload that a conversion gives. */
function allOf(convert: () => Value): Value[] {
  try {
    return [convert()];
  } catch (error) {
    if (error instanceof NotOnePayload) return error.payloads;
    throw error;
  }
}

/** Requests go up, responses and webhooks go down, and components go both ways. */
function travels(type: string, isUp: boolean): boolean {
  const words = type.split(" ");
  return words.length === 1 || isUp === (words.length === 2 && words[0] !== "webhook");
}

/** The value of a parameter, which must be JSON data. */
export function argument(
  params: Fields | undefined,
  name: string,
  source: string,
  target: string,
): Value {
  const value = get(params ?? {}, name);
  if (value === undefined) {
    throw new MissingParameter(
      `going from version ${source} to ${target} needs the parameter ${name}`,
    );
  }
  try {
    const { data, hasLarge } = jsonOf(value);
    if (hasLarge) throw tooLarge();
    return data;
  } catch (error) {
    if (!(error instanceof InvalidJson)) throw error;
    throw new Unrepresentable(`in a parameter, ${error.detail}`, "", { final: true });
  }
}
