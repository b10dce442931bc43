# The reference gantry over two terminals that have a touch screen and no keys.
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
    build: touch-wide.yaml
    at: [40, 258]
    feeder: {servo: 1, card_in: 120, card_out: 30}
    power: 1
  right:
    build: touch-tall.yaml
    at: [160, 258]
    feeder: {servo: 2, card_in: 120, card_out: 30}
    power: 2
