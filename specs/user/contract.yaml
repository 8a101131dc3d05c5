envelope: true
default_version: 1.1.0
integrations: [argparse, http, mcp]

versions:
  1.0.0:
    schema: v1.0.0.schema.json
    deprecated: 2026-07-01
    sunset: 2028-01-01
    fields:
      id: {fact: id}
      name: {fact: name}
      email: {fact: email}
      status: {fact: status}
  1.1.0:
    schema: v1.1.0.schema.json
    fields:
      id: {fact: id}
      full_name: {fact: name}
      email_address: {fact: email}
      status: {fact: status}
      name: &name {same_as: full_name, deprecated: {use: full_name, removed_in: 3.0.0}}
      email: &email {same_as: email_address, deprecated: {use: email_address, removed_in: 3.0.0}}
  2.0.0:
    schema: v2.0.0.schema.json
    fields:
      <<: &current
        id: {fact: id}
        full_name: {fact: name}
        email_address: {fact: email}
        status.value: {fact: status}
        score: {stability: experimental}
        _internal: {stability: private}
      name: *name
      email: *email
  3.0.0:
    schema: v3.0.0.schema.json
    fields: *current

mappings:
  - old: 1.0.0
    new: 1.1.0
    rules:
      - {old: name, new: full_name}
      - {old: email, new: email_address}
  - old: 1.1.0
    new: 2.0.0
    rules:
      - {old: status, new: status.value}
      - {new: status.since}
      - {new: score}
      - {new: _internal}
  - old: 2.0.0
    new: 3.0.0

consumers:
  billing: {reads: 1.0.0}
  dashboard: {reads: 3.0.0}

cases:
  active_user:
    facts: {id: 42, name: Example User, email: user@example.com, status: active}
    outputs:
      current:
        version: 3.0.0
        payload:
          id: 42
          full_name: Example User
          email_address: user@example.com
          status: {value: active, since: 2024-03-01}
          score: 0.9
      for_billing: {version: 1.0.0, adapt: current}
