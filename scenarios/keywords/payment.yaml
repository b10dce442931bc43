# What the payment application shows, and the things that a cashier and a customer do with it.
texts:  # Each terminal gets those of its own language.
  ready: {eng: Terminal ready, fin: Pääte valmis, swe: Terminalen är klar}
  insert_card: {eng: Insert card, fin: Syötä kortti, swe: Sätt i kortet}
  enter_pin: {eng: Enter PIN, fin: Anna PIN, swe: Ange PIN}
  approved: {eng: Approved, fin: Hyväksytty, swe: Godkänt}
  declined: {eng: Not approved, fin: Ei hyväksytty, swe: Ej godkänt}
  pin_failed: {eng: PIN failed, fin: Väärä PIN, swe: Fel PIN}
  remove_card: {eng: Remove card, fin: Poista kortti, swe: Ta ut kortet}
  cancelled: {eng: Cancelled, fin: Keskeytetty, swe: Avbrutet}
  timed_out: {eng: Timed out, fin: Aika loppui, swe: Tiden har gått ut}

keywords:
  enter amount:
    parameters: [digits, shown]
    steps:
      - type: ${digits}
      - see: {text: "${shown}", stays: true}

  start purchase:
    parameters: [digits, shown]
    steps:
      - enter amount: {digits: "${digits}", shown: "${shown}"}
      - confirm amount

  confirm amount:
    steps:
      - press: green
      - see: {text: "${insert_card}", stays: true}

  present card:
    steps:
      - insert_card
      - see: {text: "${enter_pin}", stays: true}

  pay with the right PIN:
    steps:
      - enter_pin
      - press: green

  expect approval:
    steps:
      - see: {line: "${approved}", fail_on: ["${declined}", "${pin_failed}"], stays: true}

  cancel:
    steps:
      - press: red
      - see: ${cancelled}  # It shows for 3 s only, so the camera comes straight from the key.

  take card back:
    steps:
      - see: {text: "${remove_card}", stays: true}
      - remove_card
