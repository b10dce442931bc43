# How the landscape touch terminal is built: 800 x 480 pixels on 70 x 42 mm, in a light theme.
# Millimetres. X and Y count from the centre of the display; Z is the height above the table.
version: 1
display: touch-wide
display_centre: [0, 0]
glass: 12
keypad: {travel: 2, tolerance: 0.5, hold: 80ms}  # the travel is the finger's spring

solids:
  - {x: [-40, 40], y: [-30, 27], top: 12}  # case
  - {x: [-40, 40], y: [-90, -30], top: 9}  # case at the card slot
  - {x: [-30, 30], y: [-200, -90], top: 11}  # card feeder
