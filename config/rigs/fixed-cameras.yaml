# A twin of the reference rig with a camera over each display.
# `blocked_within` holds the tool positions, from the terminal's "1" key, at which the gantry hides the display.
version: 1
name: Reference rig with fixed cameras
twin: ../twin/fixed-cameras.yaml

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
    camera:
      corners: [[0.15, 0.27], [0.85, 0.27], [0.85, 0.73], [0.15, 0.73]]
      blocked_within: {x: [-30, 70], y: [-65, 100]}
  middle:
    model: ../models/dot-matrix.yaml
    at: [100, 258]
    card: middle-card
    feeder: {servo: 2, insert_card: 120, remove_card: 30}
    power: 2
    camera:
      corners: [[0.15, 0.27], [0.85, 0.27], [0.85, 0.73], [0.15, 0.73]]
      blocked_within: {x: [-30, 70], y: [-65, 100]}
  right:
    model: ../models/dot-matrix.yaml
    at: [200, 258]
    card: right-card
    feeder: {servo: 3, insert_card: 120, remove_card: 30}
    power: 3
    camera:
      corners: [[0.15, 0.27], [0.85, 0.27], [0.85, 0.73], [0.15, 0.73]]
      blocked_within: {x: [-30, 70], y: [-65, 100]}

devices:  # On hardware, each also has its port. docs/devices.md describes them.
  left-log: {kind: lines}
  middle-log: {kind: lines}
  right-log: {kind: lines}
  image-board: {kind: lines}
  sound-board: {kind: lines}
  core: {kind: sdl}
