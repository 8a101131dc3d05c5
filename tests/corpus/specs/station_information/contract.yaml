version_field: version

versions:
  2.3: {schema: ../../../../../shared/data/gbfs/schemas/v2.3/station_information.json}
  3.0: {schema: ../../../../../shared/data/gbfs/schemas/v3.0/station_information.json}

mappings:
  - old: 2.3
    new: 3.0
    rules:
      - {field: last_updated, convert: {epoch: seconds}}
      # In 2.3 a feed has one language, which only system_information names.
      - field: data.stations.*.name
        convert: &localized {wrap: {key: text, with: {language: {param: language}}}}
        lossy: true
      - {field: data.stations.*.short_name, convert: *localized, lossy: true}
      - {new: data.stations.*.station_opening_hours}
      - old: data.stations.*.vehicle_capacity
        new: data.stations.*.vehicle_types_capacity
        convert: &counts {entries: {key: vehicle_type_ids.*, value: count}}
      - old: data.stations.*.vehicle_type_capacity
        new: data.stations.*.vehicle_docks_capacity
        convert: *counts
