old: {type: object, properties: {count: {type: integer}}}
new: {type: object, properties: {}}
