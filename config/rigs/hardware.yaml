# A template for a physical rig. Copy it, and follow docs/commissioning.md.
# Millimetres, in rig coordinates: X to the right, Y away from you, and Z up from the table.
version: 1
name: My rig  # With a card's name, this is what the ledger of PIN attempts goes by.

gantry:
  port: /dev/serial/by-id/GANTRY_BOARD  # from `ls /dev/serial/by-id`, or tcp://HOST:PORT
  homing: true
  # With homing: where the switches close. Z is the height of the fingertip above the table there.
  # Without: where you put the tool before starting.
  zero: [285, 295, 60]
  travel: {x: [-15, 284], y: [-5, 294], z: [0, 59]}  # No move leaves this. End it short of the switches.
  safe_height: 24  # The fingertip clears everything on the table from here up.

feeders:
  port: /dev/serial/by-id/FEEDER_BOARD

camera:  # on the carriage
  source: /dev/v4l/by-id/CAMERA  # or an http:// or rtsp:// address, or a GStreamer pipeline
  lag: 300ms                     # `orchestrator doctor` measures it

cards:
  left-card: {pin: {env: LEFT_CARD_PIN}, tries: 3}

terminals:  # one entry for each
  left:
    model: ../models/dot-matrix.yaml  # `orchestrator teach` writes this file...
    at: [0, 258]                      # ...and says where the "1" key is
    card: left-card
    feeder: {servo: 1, insert_card: 120, remove_card: 30}  # degrees
    # power: 1  # the relay channel, if it has one
