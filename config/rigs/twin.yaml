# The built-in rig, `--rig twin`: the reference gantry over three different terminals.
version: 1
name: Twin
twin: ../twin/twin.yaml

gantry:
  homing: true
  zero: [285, 295, 60]  # where the homing switches close
  travel: {x: [-15, 284], y: [-5, 294], z: [0, 59]}
  safe_height: 24

cards:
  left-card: {pin: 1234}
  middle-card: {pin: 1234}
  right-card: {pin: 1234}

terminals:
  left:
    model: ../models/dot-matrix.yaml
    at: [0, 258]
    card: left-card
    feeder: {servo: 1, insert_card: 120, remove_card: 30}
    power: 1
  middle:
    model: ../models/colour-tft.yaml
    at: [100, 258]
    card: middle-card
    feeder: {servo: 2, insert_card: 120, remove_card: 30}
    power: 2
  right:
    model: ../models/touch.yaml
    at: [200, 258]
    card: right-card
    feeder: {servo: 3, insert_card: 120, remove_card: 30}
    power: 3

devices:  # On hardware, each also has its port. docs/devices.md describes them.
  left-log: {kind: lines}
  middle-log: {kind: lines}
  right-log: {kind: lines}
  image-board: {kind: lines}
  sound-board: {kind: lines}
  pid-board: {kind: lines}
  core: {kind: sdl}
