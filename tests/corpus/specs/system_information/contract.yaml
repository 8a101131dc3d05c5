version_field: version

versions:
  2.3: {schema: ../../../../../shared/data/gbfs/schemas/v2.3/system_information.json}
  3.0: {schema: ../../../../../shared/data/gbfs/schemas/v3.0/system_information.json}

mappings:
  - old: 2.3
    new: 3.0
    rules:
      - {field: last_updated, convert: {epoch: seconds}}
      - {old: data.language, new: data.languages, convert: wrap, lossy: true}
      - field: data.name
        convert: &localized {wrap: {key: text, with: {language: {from: data.language}}}}
        lossy: true
      - {field: data.short_name, convert: *localized, lossy: true}
      - {field: data.operator, convert: *localized, lossy: true}
      - {field: data.terms_url, convert: *localized, lossy: true}
      - {field: data.privacy_url, convert: *localized, lossy: true}
      # In 2.3 the hours are a feed of their own.
      - {new: data.opening_hours, default: {param: opening_hours}}
      - {field: data.feed_contact_email, default: {param: contact}}
      - {new: data.termination_date}
      - {new: data.manifest_url}
      - {new: data.license_id}
      - {new: data.attribution_organization_name}
      - {new: data.attribution_url}
