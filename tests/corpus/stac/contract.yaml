version_field: stac_version
# The examples of 0.9 have the extension "proj", which is neither listed nor a URI.
formats: {ignore: [uri]}

versions:
  0.9: {schema: ../data/v0.9.0/item.json}
  1.0: {schema: ../data/v1.0.0/item.json}
  1.1: {schema: ../data/v1.1.0/item.json}

mappings:
  - old: 0.9
    new: 1.0
    direction: up
    unknown_keys: adopt
    rules:
      - {field: stac_extensions, convert: {up: extension_uris}, lossy: true}
      - {old: "properties.eo:gsd", new: properties.gsd, undeclared: true}
      - {old: "properties.label:property", new: "properties.label:properties", undeclared: true}
      - {old: "properties.label:task", new: "properties.label:tasks", undeclared: true}
      - {old: "properties.label:overview", new: "properties.label:overviews", undeclared: true}
      - {old: "properties.label:method", new: "properties.label:methods", undeclared: true}
      - old: "properties.checksum:multihash"
        new: ["properties.checksum:multihash", "properties.file:checksum"]
        undeclared: true
        convert: {up: twice}
      - old: [assets, "properties.eo:bands"]
        new: [assets, "properties.eo:bands"]
        undeclared: true
        convert: {up: complete_assets}
        lossy: true

  - old: 1.0
    new: 1.1
    direction: up
    unknown_keys: adopt
    rules:
      - field: properties.license
        convert: {values: [[proprietary, other], [various, other]]}
        lossy: true
      - {old: "properties.proj:epsg", new: "properties.proj:code", undeclared: true, convert: {text: "EPSG:{}"}}
      - {old: "assets.*.proj:epsg", new: "assets.*.proj:code", undeclared: true, convert: {text: "EPSG:{}"}}
      - field: stac_extensions.*
        lossy: true
        convert:
          values:
            - - https://stac-extensions.github.io/datacube/v1.0.0/schema.json
              - https://stac-extensions.github.io/datacube/v2.2.0/schema.json
            - - https://stac-extensions.github.io/datacube/v2.0.0/schema.json
              - https://stac-extensions.github.io/datacube/v2.2.0/schema.json
            - - https://stac-extensions.github.io/datacube/v2.1.0/schema.json
              - https://stac-extensions.github.io/datacube/v2.2.0/schema.json
            - - https://stac-extensions.github.io/eo/v1.0.0/schema.json
              - https://stac-extensions.github.io/eo/v1.1.0/schema.json
            - - https://stac-extensions.github.io/file/v1.0.0/schema.json
              - https://stac-extensions.github.io/file/v2.1.0/schema.json
            - - https://stac-extensions.github.io/file/v2.0.0/schema.json
              - https://stac-extensions.github.io/file/v2.1.0/schema.json
            - - https://stac-extensions.github.io/label/v1.0.0/schema.json
              - https://stac-extensions.github.io/label/v1.0.1/schema.json
            - - https://stac-extensions.github.io/projection/v1.0.0/schema.json
              - https://stac-extensions.github.io/projection/v2.0.0/schema.json
            - - https://stac-extensions.github.io/projection/v1.1.0/schema.json
              - https://stac-extensions.github.io/projection/v2.0.0/schema.json
            - - https://stac-extensions.github.io/projection/v1.2.0/schema.json
              - https://stac-extensions.github.io/projection/v2.0.0/schema.json
            - - https://stac-extensions.github.io/raster/v1.0.0/schema.json
              - https://stac-extensions.github.io/raster/v1.1.0/schema.json
            - - https://stac-extensions.github.io/version/v1.0.0/schema.json
              - https://stac-extensions.github.io/version/v1.2.0/schema.json
            - - https://stac-extensions.github.io/version/v1.1.0/schema.json
              - https://stac-extensions.github.io/version/v1.2.0/schema.json

      # Version 1.1 declares these keys, which 1.0 allows undeclared.
      - {field: properties.bands}
      - {field: properties.data_type}
      - {field: properties.keywords}
      - {field: properties.nodata}
      - {field: properties.statistics}
      - {field: properties.unit}
      - {field: properties.roles}
      - {field: assets.*.bands}
      - {field: assets.*.data_type}
      - {field: assets.*.keywords}
      - {field: assets.*.nodata}
      - {field: assets.*.statistics}
      - {field: assets.*.unit}
      - {field: links.*.bands}
      - {field: links.*.body}
      - {field: links.*.constellation}
      - {field: links.*.created}
      - {field: links.*.data_type}
      - {field: links.*.datetime}
      - {field: links.*.description}
      - {field: links.*.end_datetime}
      - {field: links.*.gsd}
      - {field: links.*.headers}
      - {field: links.*.instruments}
      - {field: links.*.keywords}
      - {field: links.*.license}
      - {field: links.*.method}
      - {field: links.*.mission}
      - {field: links.*.nodata}
      - {field: links.*.platform}
      - {field: links.*.providers}
      - {field: links.*.roles}
      - {field: links.*.start_datetime}
      - {field: links.*.statistics}
      - {field: links.*.unit}
      - {field: links.*.updated}

cases:
  least:
    outputs:
      old:
        version: 0.9
        payload:
          stac_version: 0.9.0
          stac_extensions: [eo]
          type: Feature
          id: scene
          geometry: {type: Point, coordinates: [1, 2]}
          bbox: [1, 2, 1, 2]
          properties: {datetime: "2020-01-01T00:00:00Z", "eo:gsd": 30}
          links: []
          assets: {}
