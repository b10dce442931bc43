title: An orchestrator terminal model
anyOf: [{required: [keys]}, {required: [touch]}]
properties:
  version: {$ref: version}
  name: {$ref: text, description: "For reports and terminals: {model: NAME}; by default the file's."}
  keys:
    description: "NAME: [x, y, z]: the centre, counted from the key 1, and Z at full press."
    type: object
    additionalProperties: {$ref: triple}
  keypad:
    properties:
      key_size: {$ref: pair, description: "[width, height] of a key."}
      travel: {$ref: number, description: "From a key's top to full press."}
      tolerance: {$ref: number, description: "A key registers within this distance of full press."}
      hold: {$ref: duration, description: "A key registers when held this long."}
  touch:
    description: A touch screen. teach measures it.
    required: [top_left, top_right, bottom_left]
    properties:
      top_left: &corner {$ref: triple, description: "[x, y, z] of the tool, touching this corner of the display."}
      top_right: *corner
      bottom_left: *corner
      keys: {type: object, description: "Keys that are found on the screen: a locator for each name."}
      reshuffles: {$ref: flag, description: "The keypad changes after every key."}
  heights: {$ref: boxes, description: "Boxes for all that is not a key: case, display, feeder."}
  display:
    properties:
      look_from: {$ref: pair, description: "[x, y] of the tool while the carriage's camera sees the display."}
      corners: {$ref: corners, description: "The display in the picture, clockwise from its top left."}
      region: {$ref: area, description: "The part that steps read, in fractions of the display."}
      language: {$ref: text, examples: [eng, fin, swe], description: "Tesseract's name for it."}
  timing:
    properties:
      response: {$ref: duration, description: "From an input until the screen shows it."}
      prompt_timeout: {$ref: duration, description: "How long a prompt waits for input."}
      boot: {$ref: duration, description: "The longest from power-on to the idle screen."}
      typical:
        description: "TEXT: TIME from the last input to a slow screen, for estimates."
        type: object
        additionalProperties: {$ref: duration}
  screens:
    properties:
      idle: &screen_texts
        description: A text on the idle screen, or a map of them by language.
        anyOf: [{$ref: texts}, {type: object, additionalProperties: {$ref: texts}}]
  pin:
    properties:
      confirm: {$ref: text, description: "The key that sends a PIN."}
      accepted: {<<: *screen_texts, description: "Texts that prove the card took the PIN."}
  recovery:
    description: Lists of steps, mildest first, that bring back the idle screen.
    type: array
    items: {$ref: steps}
  probe: {$ref: steps, description: "Steps that take a working terminal off its idle screen."}
