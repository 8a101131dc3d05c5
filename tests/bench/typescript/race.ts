/** Prints the CPU time of each contestant. They take turns, and each one's best turn counts. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { feedUp, quoteDown, withAjv, zodFeed, zodQuote } from "./peers.js";
import { v2ToV1 } from "./web/quote/index.js";
import { v2_3ToV3_0 } from "./web/station_status/index.js";

type Run = (payload: any) => unknown;

const TURNS = 15;
const inputs = JSON.parse(readFileSync("inputs.json", "utf8"));
const results: unknown[] = [];

function microseconds(run: Run, payloads: unknown[], count: number): number {
  const start = process.cpuUsage();
  for (let n = 0; n < count; n++) results[n & 15] = run(payloads[n % payloads.length]);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / count;
}

function race(work: string, payloads: unknown[], count: number, runs: Record<string, Run>): void {
  const best: Record<string, number> = {};
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [name, run] of Object.entries(runs)) {
      assert.deepEqual(run(payloads[0]), runs.ours(payloads[0]), name);
      best[name] = Math.min(best[name] ?? Infinity, microseconds(run, payloads, count));
    }
  }
  console.log(JSON.stringify({ work, ...best }));
}

function both(
  work: string,
  payloads: unknown[],
  count: number,
  ours: Run,
  peers: Record<string, Run>,
): void {
  const fromText = Object.entries(peers).map(([name, run]) => [
    name,
    (text: string) => run(JSON.parse(text)),
  ]);
  race(`${work}, as data`, payloads, count, { ours, ...peers });
  race(
    `${work}, as text`,
    payloads.map((one) => JSON.stringify(one)),
    count,
    { ours, ...Object.fromEntries(fromText) },
  );
}

// Ajv cannot run where code may not be made from text.
const ajv = (schema: unknown, convert: Run) =>
  process.execArgv.length ? {} : { ajv: withAjv(schema, convert) };

const quotes = Array.from({ length: 16 }, (_, n) => ({ ...inputs.quote, amount_minor: 1500 + n }));
both("one quote, v2 to v1", quotes, 50_000, v2ToV1, {
  zod: (data) => quoteDown(zodQuote.parse(data)),
  ...ajv(inputs.quoteSchema, quoteDown),
});
both("3,000 stations, 2.3 to 3.0", [inputs.feed], 4, v2_3ToV3_0, {
  zod: (data) => feedUp(zodFeed.parse(data)),
  ...ajv(inputs.feedSchema, feedUp),
});
