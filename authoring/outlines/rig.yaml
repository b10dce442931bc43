title: An orchestrator rig
properties:
  version: {$ref: version}
  name: {$ref: text, description: "For reports and the card ledger; by default the file's."}
  twin: {$ref: text, description: "The twin's bench file. With it, no port or source may be given."}
  simulated: {$ref: flag, description: "Says so in every output. For a twin behind real ports."}
  gantry:
    required: [zero, travel, safe_height]
    properties:
      port: &port {$ref: text, description: "A serial device, or tcp://HOST:PORT."}
      baud: &baud {$ref: number, description: "115200 by default."}
      homing: {$ref: flag, description: "Whether the machine has homing switches."}
      zero: {$ref: triple, description: "[x, y, z] of machine zero; without homing, of the tool at the start."}
      travel:
        description: No move leaves it.
        required: [x, y, z]
        properties:
          x: &range {$ref: pair, description: "[low, high] in millimetres."}
          y: *range
          z: *range
      safe_height: {$ref: number, description: "The tool clears everything from here up."}
      clearance: {$ref: number, description: "Millimetres kept from everything but the key being pressed."}
      rate: {$ref: triple, description: "For each axis in mm/min, for estimates."}
      acceleration: {$ref: triple, description: "For each axis in mm/s², for estimates."}
  feeders:
    description: The feeder board.
    properties: {port: *port, baud: *baud}
  camera:
    description: The camera on the carriage.
    properties: &camera
      source: {$ref: text, description: "A device, an http:// or rtsp:// address, or a GStreamer pipeline."}
      settle: {$ref: duration, description: "From the end of a move until the picture is still."}
      lag: {$ref: duration, description: "The longest from exposure to arrival; doctor measures it."}
  cards:
    type: object
    additionalProperties:
      properties:
        pin: {anyOf: [{$ref: text}, {$ref: source}], description: "Digits, {env: NAME} or {file: PATH}."}
        tries: {$ref: text, examples: [3, unlimited], description: "Wrong PINs in a row that block the card."}
  positions: {type: object, additionalProperties: {$ref: triple}, description: "NAME: [x, y, z], for go_to."}
  obstacles: {$ref: boxes, description: "Further boxes on the table."}
  terminals:
    type: object
    additionalProperties:
      required: [model, at]
      properties:
        model: {$ref: text, description: "Its model file."}
        at: {$ref: pair, description: "[x, y] of its key 1."}
        card: {$ref: text, description: "One of cards."}
        feeder:
          required: [servo]
          properties:
            servo: {$ref: number, description: "The feeder board's channel."}
            insert_card: &angles
              description: An angle, or a list of angles to pass through.
              anyOf: [{$ref: number}, {type: array, items: {$ref: number}}]
            remove_card: *angles
            tap_card: *angles
            swipe_card: *angles
        power: {$ref: number, description: "The feeder board's channel that switches its supply."}
        software: {$ref: text, description: "A label for reports."}
        language: {$ref: text, examples: [eng, fin, swe], description: "Overrides the model's."}
        camera:
          description: A fixed camera of its own.
          required: [blocked_within]
          properties:
            <<: *camera
            corners: {$ref: corners, description: "The display in the picture, clockwise from its top left."}
            blocked_within: {$ref: area, description: "Tool positions, from the key 1, that hide the display."}
  devices:
    description: Boards and services on links, by name.
    type: object
    additionalProperties:
      if: {required: [kind], properties: {kind: {const: sdl}}, additionalProperties: true}
      then:
        properties:
          <<: &any_device
            settle: {$ref: duration, description: "How long a case's end waits for a surplus message."}
            connect_timeout: {$ref: duration, description: "How long a case waits for the link."}
          kind: {const: sdl}
          app: {$ref: text, description: "tcp://HOST:PORT"}
          hmi: {$ref: text, description: "ws://HOST:PORT"}
      else:
        properties:
          <<: *any_device
          kind: {enum: [lines, sdl], description: "lines, or sdl for SDL Core."}
          port: {$ref: text, description: "A serial port, tcp://HOST:PORT or ws://HOST:PORT/PATH."}
          baud: *baud
          dtr: {$ref: flag, description: "Whether DTR is raised."}
          line_end: {enum: [lf, cr, crlf, none], description: "What send adds."}
          pace: {$ref: duration, description: "The pause between the bytes of a send."}
