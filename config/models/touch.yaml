# A touch-screen terminal: messages above, and a keypad drawn below them.
# Millimetres. X and Y count from the centre of the "1" key; Z is the height above the table.
version: 1
name: touch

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

keypad:
  key_size: [11, 8]
  travel: 2  # the glass does not give; the finger's spring does
  tolerance: 0.5
  hold: 80ms

heights:
  - {name: glass, x: [-13, 65], y: [-31, 31], top: 12}
  - {name: case at the card slot, x: [-13, 65], y: [-90, -31], top: 9}
  - {name: card feeder, x: [-10, 50], y: [-200, -90], top: 11}

display:
  look_from: [36, -235]
  corners: [[0.075, 0.067], [0.925, 0.067], [0.925, 0.933], [0.075, 0.933]]
  region: {x: [0, 1], y: [0, 0.4]}  # the messages, in fractions of the display, so that keypad labels are not read
  language: eng

timing:
  response: 300ms
  prompt_timeout: 30s
  typical: {Enter PIN: 2s, Approved: 5s, Not approved: 5s, Timed out: 30s}  # from the last input; for estimates

screens:
  idle: {eng: Terminal ready, fin: Pääte valmis, swe: Terminalen är klar}

pin:
  confirm: green
  accepted:
    eng: [Authorizing, Approved]
    fin: [Varmennetaan, Hyväksytty]
    swe: [Kontrollerar, Godkänt]

recovery:
  - - press: red
  - - power: cycle

probe:  # leaves the idle screen, to prove in a recovery that it has not hung there
  - press: 1
