/** What one would write by hand, behind Ajv or zod. */

import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import { z } from "zod";

export function withAjv(schema: any, convert: (data: any) => unknown) {
  const validate = new (schema.$schema.includes("2020") ? Ajv2020 : Ajv)({ strict: false }).compile(
    schema,
  );
  return (data: unknown) => {
    if (!validate(data)) throw new Error("invalid");
    return convert(data);
  };
}

export const zodQuote = z.strictObject({
  schema_version: z.literal(2),
  sku: z.string().min(1),
  amount_minor: z.int().min(0),
  currency: z.enum(["USD", "EUR"]),
});

// Loose, since the feed's schema allows a vendor's keys and they must arrive.
const count = z.int().min(0);
const time = z.int().min(1450155600);
export const zodFeed = z.looseObject({
  last_updated: time,
  ttl: count,
  version: z.literal("2.3"),
  data: z.looseObject({
    stations: z.array(
      z.looseObject({
        station_id: z.string(),
        num_bikes_available: count,
        vehicle_types_available: z
          .array(z.looseObject({ vehicle_type_id: z.string(), count }))
          .optional(),
        num_bikes_disabled: count.optional(),
        num_docks_available: count.optional(),
        num_docks_disabled: count.optional(),
        is_installed: z.boolean(),
        is_renting: z.boolean(),
        is_returning: z.boolean(),
        last_reported: time,
        vehicle_docks_available: z
          .array(z.looseObject({ vehicle_type_ids: z.array(z.string()), count }))
          .optional(),
      }),
    ),
  }),
});

export function quoteDown(quote: any) {
  return {
    schema_version: 1,
    sku: quote.sku,
    price_minor: quote.amount_minor,
    currency: quote.currency,
  };
}

const asText = (seconds: number) => `${new Date(seconds * 1000).toISOString().slice(0, 19)}Z`;

export function feedUp(feed: any) {
  const stations = feed.data.stations.map(
    ({ num_bikes_available, num_bikes_disabled, ...station }: any) => {
      station.last_reported = asText(station.last_reported);
      station.num_vehicles_available = num_bikes_available;
      if (num_bikes_disabled !== undefined) station.num_vehicles_disabled = num_bikes_disabled;
      return station;
    },
  );
  return {
    ...feed,
    version: "3.0",
    last_updated: asText(feed.last_updated),
    data: { ...feed.data, stations },
  };
}
