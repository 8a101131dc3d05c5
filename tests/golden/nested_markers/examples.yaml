both:
  - [{v: 1, cause: {v: 1}}, {v: 2, cause: {v: 2}}]
