{type: object, properties: {v: {const: 2}, cause: {$ref: "#"}}, required: [v]}
