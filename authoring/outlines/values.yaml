# Outlines are JSON Schema (draft 7) with two short forms: `$ref: NAME` names a definition of this file or `step`, and
# `properties` refuses all other keys unless `additionalProperties` says otherwise.

source:
  properties:
    env: {type: string, description: "The value of this environment variable."}
    default: {description: "Used if the environment variable is not set."}
    file: {type: string, description: "The text of this file."}
    secret: {description: "A value that is masked wherever it flows."}
indirect:
  anyOf: [{type: string, pattern: '\$\{'}, {$ref: source}]
text: {type: [string, number, boolean], minLength: 1}
texts: {type: [string, number, boolean, array], minLength: 1, items: {$ref: text}}
duration:
  type: string
  pattern: '^\s*([0-9.]+\s*[A-Za-z]+\s*)+$'
  patternErrorMessage: &unit "A time needs its unit: 500ms, 2.5s, 10m or 1h30m."
  errorMessage: *unit
number: {type: [number, string], pattern: '^\s*[-+]?[0-9.]+([eE][-+]?[0-9]+)?\s*$'}
flag:
  type: [boolean, string]
  pattern: '^([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$'
  patternErrorMessage: Expected true or false.
version: {enum: [1, "1"], description: "The version of the file format."}
pair: {type: array, items: {$ref: number}, minItems: 2, maxItems: 2}
triple: {type: array, items: {$ref: number}, minItems: 3, maxItems: 3}
area:
  required: [x, y]
  properties:
    x: {$ref: pair, description: "[low, high]"}
    y: {$ref: pair, description: "[low, high]"}
corners: {type: array, items: {$ref: pair}, minItems: 4, maxItems: 4}
boxes:
  type: array
  items:
    required: [x, y, top]
    properties:
      name: {$ref: text, description: "For messages."}
      x: {$ref: pair, description: "[low, high] in millimetres."}
      y: {$ref: pair, description: "[low, high] in millimetres."}
      top: {$ref: number, description: "Its height above the table."}
variables: {type: [object, "null"]}
steps:
  if: {type: array}
  then: {items: {$ref: step}}
  else: {$ref: step}
