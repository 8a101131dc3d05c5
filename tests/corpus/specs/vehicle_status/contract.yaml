version_field: version

versions:
  2.3: {schema: ../../../../../shared/data/gbfs/schemas/v2.3/free_bike_status.json}
  3.0: {schema: ../../../../../shared/data/gbfs/schemas/v3.0/vehicle_status.json}

mappings:
  - old: 2.3
    new: 3.0
    rules:
      - {field: last_updated, convert: {epoch: seconds}}
      - {old: data.bikes, new: data.vehicles}
      - {old: data.bikes.*.bike_id, new: data.vehicles.*.vehicle_id}
      - old: data.bikes.*.last_reported
        new: data.vehicles.*.last_reported
        convert: {epoch: seconds}
