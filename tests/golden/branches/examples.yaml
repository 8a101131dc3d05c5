both:
  - [{limit: 5}, {limit: "5"}]
  - [{limit: [5, 6]}, {limit: ["5", "6"]}]
  - [{limit: unlimited}, {limit: unlimited}]
  - [{rates: {USD: 1, EUR: 2}}, {rates: {USD: 100, EUR: 200}}]
  - [{contact: {mail: a}}, {contact: {email: a}}]
  - [{contact: {phone: a}}, {contact: {phone: a}}]
  - [{event: {kind: upload, size: 3}}, {event: {kind: upload}, size: "3"}]
up:
  - [{event: {kind: ping, size: big}}, unrepresentable at event.size]
  - [{alias: 4}, {count: "4"}]
  - [{alias: null}, unrepresentable at count]
