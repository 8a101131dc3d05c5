both:
  - - {body: [{txt: a}, [[], [{txt: b, style: bold}]]], grid: [[{txt: c}], []]}
    - {body: [{text: a}, [[], [{text: b, style: bold}]]], grid: [[{text: c}], []]}
  - [{body: {txt: a}}, {body: {text: a}}]
down:
  - [{body: [[{text: a, style: italic}]]}, {body: [[{txt: a}]]}]
