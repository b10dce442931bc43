# The reference gantry over three different terminals.
# The product never reads this file. docs/twin.md describes it.
version: 1

gantry:
  grbl: 1.1h
  settings: {20: 1, 21: 1, 22: 1, 24: 200, 25: 6000, 26: 25, 110: 10000, 111: 10000, 112: 800,
             120: 1500, 121: 1500, 122: 300, 130: 300, 131: 300, 132: 60}
  start: [250, 270, 50]
  switches: [285, 295, 60]
  frame: {x: [-17, 297], y: [-7, 307], z: [-1, 62]}
  camera_offset: [-10, 235]

terminals:
  left:
    build: dot-matrix.yaml
    at: [0, 258]
    feeder: {servo: 1, card_in: 120, card_out: 30}
    power: 1
  middle:
    build: colour-tft.yaml
    at: [100, 258]
    feeder: {servo: 2, card_in: 120, card_out: 30}
    power: 2
  right:
    build: touch.yaml
    at: [200, 258]
    feeder: {servo: 3, card_in: 120, card_out: 30}
    power: 3

devices:
  left-log: {kind: log-port, terminal: left}
  middle-log: {kind: log-port, terminal: middle}
  right-log: {kind: log-port, terminal: right}
  image-board: {kind: inference-board, data_type: image-grayscale}
  sound-board: {kind: inference-board, data_type: audio-pcm-16khz-mono-s16}
  pid-board: {kind: pid-board}
  core: {kind: sdl-core}
