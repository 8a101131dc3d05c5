version_field: version

versions:
  1.1: {schema: ../../../../../shared/data/gbfs/schemas/v1.1/station_status.json}
  2.0: {schema: ../../../../../shared/data/gbfs/schemas/v2.0/station_status.json}
  2.3: {schema: ../../../../../shared/data/gbfs/schemas/v2.3/station_status.json}
  3.0: {schema: ../../../../../shared/data/gbfs/schemas/v3.0/station_status.json}

mappings:
  - old: 1.1
    new: 2.0
    rules:
      - {field: data.stations.*.is_installed, convert: &flag {values: [[0, false], [1, true]]}}
      - {field: data.stations.*.is_renting, convert: *flag}
      - {field: data.stations.*.is_returning, convert: *flag}
  - old: 2.0
    new: 2.3
    rules:
      - {new: data.stations.*.vehicle_types_available}
      - {new: data.stations.*.vehicle_docks_available}
  - old: 2.3
    new: 3.0
    rules:
      - {field: last_updated, convert: {epoch: seconds}}
      - {field: data.stations.*.last_reported, convert: {epoch: seconds}}
      - {old: data.stations.*.num_bikes_available, new: data.stations.*.num_vehicles_available}
      - {old: data.stations.*.num_bikes_disabled, new: data.stations.*.num_vehicles_disabled}
