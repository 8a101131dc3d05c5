both:
  - [{sheets: [{cells: [{input: a}, {}]}]}, {cells: [{source: a}, {}]}]
  - [{sheets: [{cells: []}]}, {cells: []}]
up:
  - [{sheets: []}, {cells: []}]
  - [{sheets: [{cells: []}, {cells: []}]}, unrepresentable at sheets]
  - [{sheets: [7]}, unrepresentable at sheets.0]
