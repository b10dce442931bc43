# A twin with two touch terminals that differ in resolution, theme and layout. See docs/touch-screens.md.
version: 1
name: Touch twin
twin: ../twin/touch-bench.yaml

gantry:
  homing: true
  zero: [285, 295, 60]  # where the homing switches close
  travel: {x: [-15, 284], y: [-5, 294], z: [0, 59]}
  safe_height: 24

cards:
  left-card: {pin: 1234}
  right-card: {pin: 1234}

terminals:
  left:
    model: ../models/touch-wide.yaml
    at: [40, 258]
    card: left-card
    feeder: {servo: 1, insert_card: 120, remove_card: 30}
    power: 1
  right:
    model: ../models/touch-tall.yaml
    at: [160, 258]
    card: right-card
    feeder: {servo: 2, insert_card: 120, remove_card: 30}
    power: 2
