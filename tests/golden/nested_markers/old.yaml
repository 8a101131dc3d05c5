{type: object, properties: {v: {const: 1}, cause: {$ref: "#"}}, required: [v]}
