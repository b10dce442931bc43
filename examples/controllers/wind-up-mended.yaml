# The servo of wind-up.yaml, with an integrator that stands still while the motor is at its limit.
suite: Servo with anti-windup
import: servo.yaml
variables: {anti_windup: true}
cases:
  - name: Every step is smooth
    steps:
      - search: {controller: servo, model: step, limits: {smoothness: 0.1}}

  - name: It recovers from a knock at any time
    steps:
      - search:
          controller: servo
          model: disturbance
          at: {shape: pulse, amplitude: -0.3, duration: 1s}
          limits: {precision: 0.01, range_exceeded: false}

  - name: No frequency makes it resonate
    steps:
      - search: {controller: servo, model: sine, at: {amplitude: 0.05, offset: 0.5}, limits: {gain: 1.3}}
