# This fails on purpose. While the motor is at its limit the integrator goes on filling, and the servo overshoots
# until that has run out again. A small step in mid-range does not show it.
suite: Servo with wind-up
import: servo.yaml
variables: {anti_windup: false}
cases:
  - name: A step in mid-range is smooth
    steps:
      - drive: {controller: servo, model: step, at: {initial: 0.4, final: 0.6}, limits: {smoothness: 0.1}}

  - name: Every step is smooth
    steps:
      - search: {controller: servo, model: step, limits: {smoothness: 0.1}}
