params: {each: e}
both:
  - - {class: c, "*": s, each: [{take: t}], "ﬁ": a, fi: b, "": d}
    - a.b: c
      result: {"'''\n": s}
      each: [{put: {take: t}}]
      "ﬁ": a
      fi: b
      "": d
      "{{ x }}": e
      "#": '"); raise SystemExit("'
