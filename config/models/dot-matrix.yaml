# The reference terminal: a 128 x 64 dot-matrix display above rubber keys.
# Millimetres. X and Y count from the centre of the "1" key; Z is the height above the table.
version: 1
name: dot-matrix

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

keypad:
  key_size: [8, 8]
  travel: 3       # from a key's top to full press
  tolerance: 0.5  # a key registers this close to full press...
  hold: 80ms      # ...when held there for this long

heights:  # everything but the keys themselves
  - {name: display housing, x: [-15, 55], y: [25, 85], top: 20}
  - {name: case at the F keys, x: [-15, 55], y: [9, 25], top: 11}
  - {name: case at 1 2 3, x: [-15, 55], y: [-6.5, 9], top: 9}
  - {name: case at 4 5 6, x: [-15, 55], y: [-20.5, -6.5], top: 8}
  - {name: case at 7 8 9, x: [-15, 55], y: [-34, -20.5], top: 7}
  - {name: case at 0, x: [-15, 55], y: [-47, -34], top: 5}
  - {name: case at the coloured keys, x: [-15, 55], y: [-90, -47], top: 3}
  - {name: card feeder, x: [-10, 50], y: [-200, -90], top: 11}

display:
  look_from: [30, -180]  # where the tool stands while the camera sees the display
  corners: [[0.15, 0.27], [0.85, 0.27], [0.85, 0.73], [0.15, 0.73]]  # in the picture, clockwise from the top left
  language: eng

timing:
  response: 300ms      # from an input until the screen shows it
  prompt_timeout: 30s  # a prompt gives up after this long without input
  typical: {Enter PIN: 2s, Approved: 5s, Not approved: 5s, Timed out: 30s}  # from the last input; for estimates

screens:
  idle: {eng: Terminal ready, fin: Pääte valmis, swe: Terminalen är klar}

pin:
  confirm: green
  accepted:  # any of these proves that the card took the PIN
    eng: [Authorizing, Approved]
    fin: [Varmennetaan, Hyväksytty]
    swe: [Kontrollerar, Godkänt]

recovery:  # tried in turn, with the card out, until the idle screen shows
  - - press: red
  - - power: cycle

probe:  # leaves the idle screen, to prove in a recovery that it has not hung there
  - press: 1
