/** A page whose one function is a WebMCP tool in each version of the quote. */

import { InvalidInput } from "./generated/index.js";
import type { QuoteV1 } from "./generated/quote/index.js";
import { registerTools } from "./generated/quote/webmcp.js";

const PRICES = new Map([["SYN-1", 1250]]);
const TAX_PERCENT = 20;

function quote({ sku, quantity }: { sku: string; quantity: number }): QuoteV1 {
  const each = PRICES.get(sku);
  if (each === undefined) throw new InvalidInput("there is no such product", "sku");
  const price = each * quantity;
  const total = price + Math.floor((price * TAX_PERCENT) / 100);
  return { schema_version: 1, sku, price_minor: total, currency: "USD" };
}

const { supported, names } = await registerTools({
  name: "quote",
  description: "The payable total of an order, in minor units and with tax.",
  inputSchema: {
    type: "object",
    properties: {
      sku: { type: "string" },
      quantity: { type: "integer", minimum: 1, maximum: 1000 },
    },
    required: ["sku", "quantity"],
    additionalProperties: false,
  },
  annotations: { readOnlyHint: true },
  execute: quote,
  source: "1",
});

document.getElementById("status")!.textContent = supported
  ? `Registered ${names.join(", ")}.`
  : "This browser has no WebMCP.";
