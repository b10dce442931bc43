# A position servo whose motor can only push so hard. The suites beside this file say whether it has `anti_windup`.
controllers:
  servo:
    plant: {num: [2], den: [1, 1.5, 2]}
    pid: {kp: 3, ki: 2.5, kd: 1.6, tf: 0.05, u_min: -0.2, u_max: 1.1, anti_windup: "${anti_windup}"}
    timing: {dt: 10ms, phase: 10s, settle: 6s}
    bands: {smoothness: 0.05, response: 0.02}
    desired: [0, 1]
    physical: [-0.5, 1.5]
