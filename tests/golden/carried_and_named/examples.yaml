both:
  - [{meta: {title: A}}, {meta: {title: A}}]
  - [{png: x}, {data: {image/png: x}}]
  - [{note: [1]}, {meta: {note: [1]}}]
up:
  - [{meta: {title: 5}}, unrepresentable at meta.title]
down:
  - [{data: {image/png: x, text/html: y}}, {png: x, data: {text/html: y}}]
