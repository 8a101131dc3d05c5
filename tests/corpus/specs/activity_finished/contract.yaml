version_field: meta.version

versions:
  1.0.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/1.0.0.json
  1.1.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/1.1.0.json
  2.0.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/2.0.0.json
  3.0.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/3.0.0.json
  3.1.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/3.1.0.json
  3.2.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/3.2.0.json
  3.3.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/3.3.0.json
  4.0.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/4.0.0.json
  4.1.0:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/4.1.0.json
  4.1.1:
    schema: ../../../../../shared/data/eiffel/schemas/EiffelActivityFinishedEvent/4.1.1.json

mappings:
  - {old: 1.0.0, new: 1.1.0}
  - old: 1.1.0
    new: 2.0.0
    rules:
      - {field: meta.source.serializer, convert: {up: to_purl, down: from_purl}}
  - old: 2.0.0
    new: 3.0.0
    rules:
      - {old: meta.security.sdm.authorIdentity, new: meta.security.authorIdentity}
      # The two ways of signing cannot be converted, and a signature may not vanish silently.
      - {old: meta.security.sdm.encryptedDigest, drop: false, missing: reject}
      - {new: meta.security.integrityProtection, drop: false}
      - {new: meta.security.sequenceProtection}
  - old: 3.0.0
    new: 3.1.0
    rules:
      - {new: data.persistentLogs.*.mediaType}
      - {new: data.persistentLogs.*.tags}
  - {old: 3.1.0, new: 3.2.0, rules: [{new: links.*.domainId}]}
  - {old: 3.2.0, new: 3.3.0, rules: [{new: meta.schemaUri}]}
  - {old: 3.3.0, new: 4.0.0}
  - {old: 4.0.0, new: 4.1.0, rules: [{new: data.persistentLogs.*.integrityProtection}]}
  - {old: 4.1.0, new: 4.1.1}
