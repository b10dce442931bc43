# A portrait touch terminal without keys.
# Millimetres. X and Y count from the centre of the display; Z is the height above the table.
version: 1
name: touch-tall

touch:  # where the finger presses the display's corners: x, y, and Z at full press
  top_left: [-20.25, 27, 13]
  top_right: [20.25, 27, 13]
  bottom_left: [-20.25, -27, 13]
  keys:  # found on the screen, as the digits are
    green: OK
    red: {eng: Cancel, fin: Peru, swe: Avbryt}
    yellow: {eng: Clear, fin: Korjaa, swe: Rensa}

keypad:
  travel: 2  # the glass does not give; the finger's spring does
  tolerance: 0.5
  hold: 80ms

heights:
  - {name: case, x: [-27, 27], y: [-36, 33], top: 15}
  - {name: case at the card slot, x: [-27, 27], y: [-90, -36], top: 9}
  - {name: card feeder, x: [-30, 30], y: [-200, -90], top: 11}

display:
  look_from: [10, -235]
  corners: [[0.247, 0.05], [0.753, 0.05], [0.753, 0.95], [0.247, 0.95]]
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
