# A landscape touch terminal without keys.
# Millimetres. X and Y count from the centre of the display; Z is the height above the table.
version: 1
name: touch-wide

touch:  # where the finger presses the display's corners: x, y, and Z at full press
  top_left: [-35, 21, 10]
  top_right: [35, 21, 10]
  bottom_left: [-35, -21, 10]
  keys:  # found on the screen, as the digits are
    green: OK
    red: {eng: Cancel, fin: Peru, swe: Avbryt}
    yellow: {eng: Clear, fin: Korjaa, swe: Rensa}

keypad:
  travel: 2  # the glass does not give; the finger's spring does
  tolerance: 0.5
  hold: 80ms

heights:
  - {name: case, x: [-40, 40], y: [-30, 27], top: 12}
  - {name: case at the card slot, x: [-40, 40], y: [-90, -30], top: 9}
  - {name: card feeder, x: [-30, 30], y: [-200, -90], top: 11}

display:
  look_from: [10, -235]
  corners: [[0.0625, 0.15], [0.9375, 0.15], [0.9375, 0.85], [0.0625, 0.85]]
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
  - - click: {text: 10%, timeout: 1s}  # closes the tip dialog
    - press: red
  - - power: cycle

probe:  # leaves the idle screen, to prove in a recovery that it has not hung there
  - press: 1
