/** A page's tool, registered with the browser once for each version. */

import type { Contract } from "./contract.js";
import { ContractError, InvalidInput } from "./errors.js";
import { requireJson } from "./inputs.js";
import { find, split } from "./paths.js";
import { Schema } from "./validation.js";
import type { Fields, Value } from "./values.js";
import type { Version } from "./version.js";

export interface Tool<Input> {
  name: string;
  description: string;
  /** A JSON Schema of draft 2020-12. Arguments that it rejects never reach `execute`. */
  inputSchema?: object;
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

export async function register<Input>(
  contract: Contract,
  tool: Tool<Input>,
  { envelope = false } = {},
): Promise<Registration> {
  const reachable = contract.routes(contract.version(tool.source));
  const versions = contract.supported.filter((name) => reachable.has(name));
  const context = (globalThis as { document?: { modelContext?: ModelContext } }).document
    ?.modelContext;
  if (!context) return { supported: false, names: [] };
  const { inputSchema = { type: "object" }, annotations } = tool;
  const schema = new Schema(inputSchema);
  const registration = new AbortController();
  const { signal } = registration;
  tool.signal?.throwIfAborted();
  tool.signal?.addEventListener("abort", () => registration.abort(tool.signal?.reason));
  const names = [];
  try {
    for (const version of versions.map((name) => contract.version(name))) {
      const name = `${tool.name}_v${version.name.replace(/[^A-Za-z0-9]/gu, "_")}`;
      const status = `Answers in ${version.title}${version.declared.deprecated ? ", which is deprecated" : ""}.`;
      const description = `${tool.description}\n\n${status}`.trim();
      const execute = async (input: Input, options: { signal: AbortSignal }) => {
        try {
          requireInput(schema, input);
          const payload = await tool.execute(input, options);
          const data = contract.adapt(payload, {
            to: version.name,
            source: tool.source,
            params: tool.params,
          });
          return envelope ? enveloped(version, data, tool.toolVersion) : data;
        } catch (error) {
          // The browser tells the caller of a rejection, but not why.
          if (!(error instanceof ContractError)) throw error;
          return {
            ok: false,
            error: { code: error.code, message: error.message, supported: contract.supported },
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
