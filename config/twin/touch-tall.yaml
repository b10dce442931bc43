# How the portrait touch terminal is built: 360 x 480 pixels on 40.5 x 54 mm, in a dark theme.
# Millimetres. X and Y count from the centre of the display; Z is the height above the table.
version: 1
display: touch-tall
display_centre: [0, 0]
glass: 15
keypad: {travel: 2, tolerance: 0.5, hold: 80ms}  # the travel is the finger's spring

solids:
  - {x: [-27, 27], y: [-36, 33], top: 15}  # case
  - {x: [-27, 27], y: [-90, -36], top: 9}  # case at the card slot
  - {x: [-30, 30], y: [-200, -90], top: 11}  # card feeder
