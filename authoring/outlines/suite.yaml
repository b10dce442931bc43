title: An orchestrator suite, or a file of keywords and variables
properties:
  version: {$ref: version}
  suite: {$ref: text, description: "Its name; by default the file's."}
  description: {description: "A note for the reader."}
  rig: {$ref: text, examples: [twin], description: "A rig file, or twin. --rig overrides it."}
  import: {$ref: texts, description: "Files with keywords, variables and texts."}
  include: {$ref: texts, description: "Other suites, or folders of them, to run after this one."}
  tags: {$ref: texts, description: "Tags for every case."}
  variables: {$ref: variables, description: "Values for ${name}."}
  texts:
    description: Variables with a value for each language.
    type: [object, "null"]
    additionalProperties: {type: object, additionalProperties: {$ref: texts}}
  keywords:
    description: Steps of your own, by name.
    type: [object, "null"]
    additionalProperties:
      type: [object, array]
      items: {$ref: step}
      required: [steps]
      properties:
        description: {$ref: text, description: "Shown by 'orchestrator steps' and by editors."}
        parameters: {description: "A list of names, or of {name: default}."}
        steps: {$ref: steps}
  setup: {$ref: steps, description: "Steps before each case."}
  teardown: {$ref: steps, description: "Steps after each case, also after a failure."}
  suite_setup: {$ref: steps, description: "Steps run once on each terminal, as it enters the suite."}
  suite_teardown: {$ref: steps, description: "Steps run once on each terminal, as it leaves the suite."}
  controllers:
    description: Control loops for drive and search, by name. Each is a plant and a pid, an fmu, or a device.
    type: [object, "null"]
    additionalProperties:
      properties:
        description: {description: "A note for the reader."}
        timing:
          properties:
            dt: {$ref: text, description: "The sample time."}
            phase: {$ref: text, description: "Half of a run."}
            settle: {$ref: text, description: "From a phase's start until the loop is judged as settled."}
        bands:
          properties:
            smoothness: {$ref: text, description: "Overshoot counts once the output has come this close."}
            response: {$ref: text, description: "The loop has responded once the output is this close."}
        desired: {description: "[low, high] of the desired value."}
        physical: {description: "[low, high] that the output must never leave."}
        plant:
          description: A transfer function.
          properties:
            num: {$ref: texts, description: "The numerator, in descending powers of s."}
            den: {$ref: texts, description: "The denominator, in descending powers of s."}
            delay: {$ref: text, description: "Dead time."}
        pid:
          properties:
            kp: {$ref: text, description: "Proportional gain."}
            ki: {$ref: text, description: "Integral gain."}
            kd: {$ref: text, description: "Derivative gain."}
            tf: {$ref: text, description: "The time constant of the derivative's filter."}
            u_min: {$ref: text, description: "The least output."}
            u_max: {$ref: text, description: "The greatest output."}
            anti_windup: {$ref: text, examples: [true, false], description: "The integrator stands still at a limit."}
            period: {$ref: text, description: "How often it runs; by default every sample."}
            delay: {$ref: text, description: "From its output to the plant."}
            setpoint_deadband_pct: {$ref: text, description: "Smaller changes of the desired value are ignored."}
        fmu: {$ref: text, description: "An FMU for co-simulation that holds the whole loop."}
        signals: {type: object, description: "The FMU's names for desired, actual and disturbance."}
        parameters: {type: object, description: "Values for the FMU's parameters."}
        device: {$ref: text, description: "One of the rig's devices: in lockstep with a plant, or else a real loop."}
        safe: {$ref: text, description: "The output that does no harm."}
        timeout: {$ref: text, description: "For the FMU's or the device's answer."}
        on_breach: {$ref: text, examples: [stop, continue], description: "In lockstep, when the output leaves physical."}
        rest: {$ref: text, description: "For a real loop: the time at the safe output before each run."}
        gap: {$ref: text, description: "For a real loop: the longest time without a sample."}
  cases:
    type: array
    items:
      required: [name, steps]
      properties:
        name: {$ref: text, description: "Unique in the suite. It may use variables."}
        description: {$ref: text, description: "Shown in reports."}
        tags: {$ref: texts, description: "For --include and --exclude."}
        terminals:
          description: any, each, a name or a list of names, or a model.
          type: [string, number, array, object]
          examples: [any, each]
          properties:
            model: {$ref: text, description: "Any one terminal of this model."}
            any: {$ref: texts, description: "Any one of these terminals."}
            each: {$ref: flag, description: "Run on every terminal that fits."}
        model: {$ref: text, description: "A model file to use in place of the terminal's own."}
        variables: {$ref: variables, description: "Values for ${name}."}
        examples:
          description: Rows of variables, or a CSV file of them. The case runs once for each.
          type: [array, string, object]
          items: {type: object}
          minItems: 1
          required: [file]
          properties:
            file: {$ref: text, description: "A CSV file whose header names the variables."}
            separator: {type: string, examples: [",", ";", tab], description: "By default, the one in the header."}
            encoding: {type: string, examples: [windows-1252, utf-16], description: "By default, UTF-8."}
        critical: {$ref: flag, description: "With false, its verdict does not change the exit status."}
        stop_on_failure: {$ref: flag, description: "Unless it passes, the rest of the suite is skipped."}
        repeatable: {$ref: flag, description: "It may run again after being cut off."}
        retries: {$ref: number, description: "Overrides --retries."}
        steps: {$ref: steps}
