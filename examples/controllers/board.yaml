# The PID firmware on the twin's board. For an Uno, name a rig whose `pid-board` has a port.
suite: PID firmware
rig: twin
controllers:
  design:
    plant: {num: [4], den: [1, 2, 4]}
    pid: {kp: 1.5, ki: 1.8, kd: 0.4, tf: 0.05}
    timing: {dt: 20ms, phase: 5s, settle: 4s}
    bands: &bands {smoothness: 0.05, response: 0.03}
    desired: [0, 1]
  in lockstep:
    device: pid-board
    plant: {num: [4], den: [1, 2, 4]}
    timing: {dt: 20ms, phase: 5s, settle: 4s}
    bands: *bands
    desired: [0, 1]
  real loop:  # D9 charges a capacitor through a resistor, and A0 measures it.
    device: pid-board
    safe: 0
    timing: {dt: 20ms, phase: 5s, settle: 4s}
    bands: *bands
    desired: [0.2, 0.8]
    physical: [0, 0.95]
cases:
  - name: The firmware follows its design
    steps:
      - search: {controller: [design, in lockstep], model: comparison, budget: 10, limits: {max_abs_deviation: 0.0001}}

  - name: The real loop settles after every step
    steps:
      - search: {controller: real loop, model: step, budget: 20, limits: {precision: 0.02}}
