# How the touch-screen terminal is built. Its keys are drawn on the glass; their travel is the finger's spring.
# Millimetres. X and Y count from the centre of the "1" key; Z is the height above the table.
version: 1
display: touch
display_centre: [26, 0]
keypad: {key_size: [11, 8], travel: 2, tolerance: 0.5, hold: 80ms}

keys:  # x, y, and Z at full press
  1: [0, 0, 10]
  2: [13, 0, 10]
  3: [26, 0, 10]
  4: [39, 0, 10]
  5: [52, 0, 10]
  6: [0, -10, 10]
  7: [13, -10, 10]
  8: [26, -10, 10]
  9: [39, -10, 10]
  0: [52, -10, 10]
  red: [0, -20, 10]
  yellow: [26, -20, 10]
  green: [52, -20, 10]

solids:
  - {x: [-13, 65], y: [-31, 31], top: 12}  # glass
  - {x: [-13, 65], y: [-90, -31], top: 9}  # case at the card slot
  - {x: [-10, 50], y: [-200, -90], top: 11}  # card feeder
