/** A page's tool, registered with the browser once for each version. */

import type { Contract } from "./contract.js";
import { ContractError, InvalidInput } from "./errors.js";
import { requireJson } from "./inputs.js";
import { find, split } from "./paths.js";
import { type Arguments, inputSchemaOf } from "./tool_arguments.js";
import { Schema } from "./validation.js";
import type { Fields, Value } from "./values.js";
import type { Version } from "./version.js";

export interface Tool<Input> {
  name: string;
  description: string;
  /** A JSON Schema of draft 2020-12. Arguments that it rejects never reach `execute`. */
  inputSchema?: object;
  /** In place of `inputSchema`: the `webmcp` module of a contract with `role: request`. */
  arguments?: { ARGUMENTS: Arguments };
  /** It gives a payload of version `source`, as data or JSON text, or throws `InvalidInput`. */
  execute: (input: Input, options: { signal: AbortSignal }) => unknown;
  source: string;
  params?: Record<string, unknown>;
  toolVersion?: string;
  /** Such as `readOnlyHint`. */
  annotations?: Record<string, boolean>;
  /** Aborting it unregisters the tools. */
  signal?: AbortSignal;
}

export interface Registration {
  /** Whether the browser has WebMCP. */
  supported: boolean;
  names: string[];
}

interface ModelContext {
  registerTool(tool: object, options: { signal: AbortSignal }): Promise<void>;
}

/** `results` is absent where only the arguments have versions. */
export async function register<Input>(
  results: Contract | undefined,
  tool: Tool<Input>,
  { envelope = false } = {},
): Promise<Registration> {
  const taking = tool.arguments?.ARGUMENTS;
  if (tool.arguments && !taking)
    throw new TypeError("`arguments` must be the webmcp module of a contract with `role: request`");
  if (taking && tool.inputSchema)
    throw new TypeError("the contract of arguments has their schemas, so give no `inputSchema`");
  // With one contract, each version is paired with itself.
  const contract = results ?? taking!.contract;
  const pairs = paired(contract, taking?.contract ?? contract);
  const [produced, taken] = pairs.get(tool.source) ?? [tool.source, tool.source];
  contract.version(produced);
  taking?.contract.version(taken);
  const offered = [...pairs].filter(
    ([, [answered, sent]]) =>
      (!results || leads(results, produced, answered)) &&
      (!taking || leads(taking.contract, sent, taken)),
  );
  const supported = taking ? offered.map(([name]) => name) : contract.supported;
  const params = results && taking ? paramsFor(results, taking.contract, tool.params) : tool.params;
  const context = (globalThis as { document?: { modelContext?: ModelContext } }).document
    ?.modelContext;
  if (!context) return { supported: false, names: [] };
  const { inputSchema: ownSchema = { type: "object" }, annotations } = tool;
  const schema = new Schema(ownSchema);
  const registration = new AbortController();
  const { signal } = registration;
  tool.signal?.throwIfAborted();
  tool.signal?.addEventListener("abort", () => registration.abort(tool.signal?.reason));
  const names = [];
  try {
    for (const [label, [answered, sent]] of offered) {
      const name = `${tool.name}_v${label.replace(/[^A-Za-z0-9]/gu, "_")}`;
      const request = taking?.contract.version(sent);
      const response = results?.version(answered);
      const status = [...sentence("Takes", request), ...sentence("Answers in", response)];
      const description = `${tool.description}\n\n${status.join(" ")}`.trim();
      const inputSchema = request ? inputSchemaOf(request.declared.schema) : ownSchema;
      const call = async (input: Input, options: { signal: AbortSignal }) => {
        if (!taking) return tool.execute(input, options);
        const adapted = taking.adapted(input, sent, taken, tool.params);
        try {
          return await tool.execute(adapted, options);
        } catch (error) {
          throw error instanceof InvalidInput ? taking.inCallersNames(error, sent, taken) : error;
        }
      };
      const execute = async (input: Input, options: { signal: AbortSignal }) => {
        try {
          requireInput(schema, input);
          const payload = await call(input, options);
          if (!response) return payload;
          const data = contract.adapt(payload, { to: answered, source: produced, params });
          return envelope ? enveloped(response, data, tool.toolVersion) : data;
        } catch (error) {
          // The browser tells the caller of a rejection, but not why.
          if (!(error instanceof ContractError)) throw error;
          return {
            ok: false,
            error: { code: error.code, message: error.message, supported },
          };
        }
      };
      await context.registerTool(
        { name, description, inputSchema, annotations, execute },
        { signal },
      );
      names.push(name);
    }
  } catch (error) {
    registration.abort(); // All of them, or none.
    throw error;
  }
  return { supported: true, names };
}

/**
 * The versions of the result and of the arguments, for each version of the tool.
 * A contract that lacks a version has not changed in it, so its previous one stands.
 */
function paired(results: Contract, request: Contract): Map<string, [string, string]> {
  const [answered, sent] = [results.supported, request.supported];
  const [longer, shorter] = answered.length < sent.length ? [sent, answered] : [answered, sent];
  const shared = longer.filter((name) => shorter.includes(name));
  if (longer[0] !== shorter[0] || shorter.some((name, index) => name !== shared[index])) {
    throw new TypeError(
      `cannot pair the versions of ${results.name} (${answered.join(", ")}) and ` +
        `${request.name} (${sent.join(", ")}): both must start with the same live version, ` +
        "and one must have all versions of the other",
    );
  }
  const pairs = new Map<string, [string, string]>();
  let pair: [string, string] = [answered[0]!, sent[0]!];
  for (const name of longer) {
    pair = [answered.includes(name) ? name : pair[0], sent.includes(name) ? name : pair[1]];
    pairs.set(name, pair);
  }
  return pairs;
}

function leads(contract: Contract, source: string, target: string): boolean {
  return contract.routes(contract.version(source)).has(target);
}

/** The parameters without those that only the arguments need, which `adapt` would refuse. */
function paramsFor(results: Contract, request: Contract, params: Fields = {}): Fields {
  const needs = (contract: Contract, name: string) =>
    contract.supported
      .flatMap((version) => [...contract.routes(contract.version(version)).values()].flat())
      .some((step) => step.params?.includes(name));
  return Object.fromEntries(
    Object.entries(params).filter(([name]) => needs(results, name) || !needs(request, name)),
  );
}

function sentence(verb: string, version?: Version): string[] {
  if (!version) return [];
  return [`${verb} ${version.title}${version.declared.deprecated ? ", which is deprecated" : ""}.`];
}

function requireInput(schema: Schema, input: Value): void {
  // The browser has parsed the arguments, and so may have rounded them.
  if (requireJson(input)) throw new InvalidInput("expected numbers within 2^53");
  if (schema.accepts(input)) return;
  const { expected, path } = schema.fault(input);
  throw new InvalidInput(expected, path);
}

function enveloped(version: Version, data: Value, toolVersion?: string): Fields {
  const { deprecatedFields = [], deprecated, sunset = null } = version.declared;
  const warnings: Fields[] = deprecatedFields
    .filter(({ path }) => find(data, split(path)).length)
    .map(({ path, use, removedIn = null }) => {
      const removal = removedIn ? ` and will be removed in ${removedIn}` : "";
      const message = `${path} is deprecated${removal}${use ? `; use ${use}` : ""}`;
      return { code: "FIELD_DEPRECATED", field: path, message, removed_in: removedIn };
    });
  if (deprecated) {
    const ending = sunset ? ` and will not be served after ${sunset}` : "";
    warnings.push({
      code: "VERSION_DEPRECATED",
      message: `version ${version.name} is deprecated${ending}`,
      sunset,
    });
  }
  return {
    ok: true,
    meta: { schema_version: version.name, tool_version: toolVersion },
    data,
    warnings,
  };
}
