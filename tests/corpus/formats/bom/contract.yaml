version_field: [specVersion, $schema]

versions:
  1.4:
    schema: ../data/cyclonedx/schemas/bom-1.4.schema.json
    marker: ["1.4", "http://cyclonedx.org/schema/bom-1.4.schema.json"]
  1.5:
    schema: ../data/cyclonedx/schemas/bom-1.5.schema.json
    marker: ["1.5", "http://cyclonedx.org/schema/bom-1.5.schema.json"]
  1.6:
    schema: ../data/cyclonedx/schemas/bom-1.6.schema.json
    marker: ["1.6", "http://cyclonedx.org/schema/bom-1.6.schema.json"]

mappings:
  - old: 1.4
    new: 1.5
    unfit: omit
    rules:
      - {new: "#/definitions/component.data"}
      - {new: "#/definitions/component.evidence.callstack"}
      - {new: "#/definitions/component.evidence.identity"}
      - {new: "#/definitions/component.evidence.occurrences"}
      - {new: "#/definitions/component.modelCard"}
      - {new: "#/definitions/organizationalContact.bom-ref"}
      - {new: "#/definitions/organizationalEntity.bom-ref"}
      - {new: "#/definitions/service.data.*.description"}
      - {new: "#/definitions/service.data.*.destination"}
      - {new: "#/definitions/service.data.*.governance"}
      - {new: "#/definitions/service.data.*.name"}
      - {new: "#/definitions/service.data.*.source"}
      - {new: "#/definitions/service.trustZone"}
      - {new: annotations}
      - {new: compositions.*.bom-ref}
      - {new: compositions.*.vulnerabilities}
      - {new: formulation}
      - {new: "#/definitions/licenseChoice.*.bom-ref"}
      - {new: "#/definitions/license.bom-ref"}
      - {new: "#/definitions/license.licensing"}
      - {new: "#/definitions/license.properties"}
      - {new: metadata.lifecycles}
      - {new: properties}
      - {new: vulnerabilities.*.analysis.firstIssued}
      - {new: vulnerabilities.*.analysis.lastUpdated}
      - {new: vulnerabilities.*.proofOfConcept}
      - {new: vulnerabilities.*.rejected}
      - {new: vulnerabilities.*.workaround}
  - old: 1.5
    new: 1.6
    unfit: omit
    rules:
      - {new: "#/definitions/component.authors"}
      - {new: "#/definitions/component.cryptoProperties"}
      - {new: "#/definitions/component.evidence.identity.concludedValue"}
      - {new: "#/definitions/component.evidence.occurrences.*.additionalContext"}
      - {new: "#/definitions/component.evidence.occurrences.*.line"}
      - {new: "#/definitions/component.evidence.occurrences.*.offset"}
      - {new: "#/definitions/component.evidence.occurrences.*.symbol"}
      - {new: "#/definitions/component.manufacturer"}
      - {new: "#/definitions/component.modelCard.considerations.environmentalConsiderations"}
      - {new: "#/definitions/component.omniborId"}
      - {new: "#/definitions/component.swhid"}
      - {new: "#/definitions/component.tags"}
      - {new: "#/definitions/dependency.provides"}
      - {new: "#/definitions/organizationalEntity.address"}
      - {new: "#/definitions/service.tags"}
      - {new: declarations}
      - {new: definitions}
      - {new: "#/definitions/licenseChoice.*.acknowledgement"}
      - {new: "#/definitions/license.acknowledgement"}
      - {new: metadata.manufacturer}
