version_field: apiVersion

versions:
  v1beta1:
    schema: ../data/cluster-api/machinehealthchecks.yaml#/spec/versions/0/schema/openAPIV3Schema
    marker: cluster.x-k8s.io/v1beta1
  v1beta2:
    schema: ../data/cluster-api/machinehealthchecks.yaml#/spec/versions/1/schema/openAPIV3Schema
    marker: cluster.x-k8s.io/v1beta2

mappings:
  - old: v1beta1
    new: v1beta2
    rules:
      - {old: spec.maxUnhealthy, new: spec.remediation.triggerIf.unhealthyLessThanOrEqualTo}
      - {old: spec.unhealthyRange, new: spec.remediation.triggerIf.unhealthyInRange}
      - {old: spec.remediationTemplate, new: spec.remediation.templateRef}
      - {old: spec.remediationTemplate.fieldPath}
      - {old: spec.remediationTemplate.namespace}
      - {old: spec.remediationTemplate.resourceVersion}
      - {old: spec.remediationTemplate.uid}
      - old: spec.nodeStartupTimeout
        new: spec.checks.nodeStartupTimeoutSeconds
        convert: &seconds {duration: {unit: seconds, text: go}}
      - {old: spec.unhealthyConditions, new: spec.checks.unhealthyNodeConditions}
      - old: spec.unhealthyConditions.*.timeout
        new: spec.checks.unhealthyNodeConditions.*.timeoutSeconds
        convert: *seconds
      - {old: spec.unhealthyMachineConditions, new: spec.checks.unhealthyMachineConditions}
      - old: spec.unhealthyMachineConditions.*.timeout
        new: spec.checks.unhealthyMachineConditions.*.timeoutSeconds
        convert: *seconds
      - {old: status.conditions, new: status.deprecated.v1beta1.conditions}
      - {old: status.v1beta2.conditions, new: status.conditions}
