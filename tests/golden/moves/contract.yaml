versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: left, new: right}
      - {old: right, new: left}
      - {old: city, new: address.city}
      - {old: zip, new: address.zip, convert: digits}
      - {new: address.country, default: NO}
      - {old: meta.author, new: author}
      - {old: tag, new: meta.tag}
      - {new: meta.scheme, default: plain}
      - {old: status, new: status.value}
      - {old: bikes.*.bike_id, new: fleet.vehicles.*.vehicle_id}
