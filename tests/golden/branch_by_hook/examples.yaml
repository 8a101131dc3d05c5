both:
  - [{kind: heading, text: A, level: 2}, {kind: markdown, text: "## A"}]
  - [{kind: markdown, text: A}, {kind: markdown, text: A}]
  - [{kind: rule}, {kind: rule}]
down:
  - [{kind: markdown, text: "### A"}, unrepresentable at level]
