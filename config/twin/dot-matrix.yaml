# How the reference terminal is built.
# Millimetres. X and Y count from the centre of the "1" key; Z is the height above the table.
version: 1
display: dot-matrix
display_centre: [20, 55]
keypad: {key_size: [8, 8], travel: 3, tolerance: 0.5, hold: 80ms}

keys:  # x, y, and Z at full press
  1: [0, 0, 8]
  2: [17, 0, 8]
  3: [38, 0, 8]
  4: [0, -13, 7]
  5: [17, -13, 7]
  6: [38, -13, 7]
  7: [0, -28, 6]
  8: [17, -28, 6]
  9: [38, -28, 6]
  star: [0, -40, 4]
  0: [17, -40, 4]
  hash: [38, -40, 4]
  red: [0, -54, 2]
  yellow: [17, -54, 2]
  green: [38, -54, 2]
  F1: [0, 18, 10]
  F2: [10, 18, 10]
  F3: [25, 18, 10]
  F4: [43, 18, 10]

solids:
  - {x: [-15, 55], y: [25, 85], top: 20}  # display housing
  - {x: [-15, 55], y: [9, 25], top: 11}  # case at the F keys
  - {x: [-15, 55], y: [-6.5, 9], top: 9}  # case at 1 2 3
  - {x: [-15, 55], y: [-20.5, -6.5], top: 8}  # case at 4 5 6
  - {x: [-15, 55], y: [-34, -20.5], top: 7}  # case at 7 8 9
  - {x: [-15, 55], y: [-47, -34], top: 5}  # case at 0
  - {x: [-15, 55], y: [-90, -47], top: 3}  # case at the coloured keys
  - {x: [-10, 50], y: [-200, -90], top: 11}  # card feeder
