both:
  - [{wait: 300, pause: 1500}, {wait: 5m, pause: PT1.5S}]
  - [{wait: 0, crs: 4326}, {wait: 0s, crs: "EPSG:4326"}]
  - [{tags: [a, b]}, {tags: "a,b"}]
  - [{tags: []}, {tags: ""}]
  - [{ports: {web: {number: 80}}}, {ports: [{name: web, number: 80}]}]
up:
  - [{tags: ["a,b"]}, unrepresentable at tags]
down:
  - [{wait: 300s}, {wait: 300}]
  - [{wait: 1.5s}, unrepresentable at wait]
  - [{pause: P1M}, unrepresentable at pause]
  - [{crs: "EPSG:04326"}, unrepresentable at crs]
  - [{ports: [{name: a}, {name: a}]}, unrepresentable at ports.1]
