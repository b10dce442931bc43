# A terminal with a colour TFT display above wide keys.
# Millimetres. X and Y count from the centre of the "1" key; Z is the height above the table.
version: 1
name: colour-tft

keys:  # x, y, and Z at full press
  1: [0, 0, 10]
  2: [21, 0, 10]
  3: [42, 0, 10]
  4: [0, -15, 10]
  5: [21, -15, 10]
  6: [42, -15, 10]
  7: [0, -30, 9]
  8: [21, -30, 9]
  9: [42, -30, 9]
  star: [0, -45, 9]
  0: [21, -45, 9]
  hash: [42, -45, 9]
  red: [0, -62, 8]
  yellow: [21, -62, 8]
  green: [42, -62, 8]

keypad:
  key_size: [10, 8]
  travel: 2.5  # from a key's top to full press
  tolerance: 0.5
  hold: 80ms

heights:
  - {name: display housing, x: [-14, 56], y: [18, 78], top: 18}
  - {name: case at 1 to 6, x: [-14, 56], y: [-22.5, 18], top: 11}
  - {name: case at 7 to 0, x: [-14, 56], y: [-53.5, -22.5], top: 10}
  - {name: case at the coloured keys, x: [-14, 56], y: [-90, -53.5], top: 9}
  - {name: card feeder, x: [-10, 50], y: [-200, -90], top: 11}

display:
  look_from: [31, -187]
  corners: [[0.15, 0.15], [0.85, 0.15], [0.85, 0.85], [0.15, 0.85]]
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
