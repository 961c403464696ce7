# The best trials in standard.csv, as the target `tuning` wrote them.
per_game:
  push:
    settings:
      bc:
        train: {length: 2500, lr: 0.01}
      dbc:
        train: {length: 1500, lr: 0.00333}
        train_diffusion: {length: 1000, lr: 0.00167}
      dd:
        train: {length: 2000, lr: 0.002}
        train_inverse: {length: 1500, lr: 0.00167}
      dp:
        train: {length: 7500, lr: 0.002}
      ddgil:
        train: {length: 10500, lr: 0.0025}
      idql:
        train: {length: 6000, lr: 0.0025}
        train_critic: {length: 3000, lr: 0.0015}
      omar:
        train: {length: 2000, lr: 0.01}
      ddgil_shared:
        train: {length: 10500, lr: 0.0025}
      ddgil_exact:
        train: {length: 7500, lr: 0.005}
  tag:
    settings:
      bc:
        train: {length: 2500, lr: 0.01}
      dbc:
        train: {length: 4500, lr: 0.005}
        train_diffusion: {length: 3000, lr: 0.0025}
      dd:
        train: {length: 18000, lr: 0.006}
        train_inverse: {length: 13500, lr: 0.005}
      dp:
        train: {length: 22500, lr: 0.004}
      ddgil:
        train: {length: 31500, lr: 0.005}
      idql:
        train: {length: 18000, lr: 0.005}
        train_critic: {length: 9000, lr: 0.003}
      omar:
        train: {length: 6000, lr: 0.005}
      ddgil_shared:
        train: {length: 31500, lr: 0.005}
      ddgil_exact:
        train: {length: 7500, lr: 0.005}
  spread:
    settings:
      bc:
        train: {length: 7500, lr: 0.005}
      dbc:
        train: {length: 4500, lr: 0.005}
        train_diffusion: {length: 3000, lr: 0.0025}
      dd:
        train: {length: 18000, lr: 0.006}
        train_inverse: {length: 13500, lr: 0.005}
      dp:
        train: {length: 22500, lr: 0.004}
      ddgil:
        train: {length: 3500, lr: 0.00167}
      idql:
        train: {length: 2000, lr: 0.00167}
        train_critic: {length: 1000, lr: 0.001}
      omar:
        train: {length: 6000, lr: 0.005}
      ddgil_shared:
        train: {length: 31500, lr: 0.005}
      ddgil_exact:
        train: {length: 7500, lr: 0.005}
  reference:
    settings:
      bc:
        train: {length: 2500, lr: 0.01}
      dbc:
        train: {length: 1500, lr: 0.01}
        train_diffusion: {length: 1000, lr: 0.005}
      dd:
        train: {length: 6000, lr: 0.003}
        train_inverse: {length: 4500, lr: 0.0025}
      dp:
        train: {length: 7500, lr: 0.002}
      ddgil:
        train: {length: 10500, lr: 0.0025}
      idql:
        train: {length: 6000, lr: 0.0025}
        train_critic: {length: 3000, lr: 0.0015}
      omar:
        train: {length: 6000, lr: 0.005}
      ddgil_shared:
        train: {length: 10500, lr: 0.0025}
      ddgil_exact:
        train: {length: 2500, lr: 0.01}
  connect4:
    settings:
      bc:
        train: {length: 22500, lr: 0.01}
      dbc:
        train: {length: 1500, lr: 0.00333}
        train_diffusion: {length: 1000, lr: 0.00167}
      dd:
        train: {length: 2000, lr: 0.002}
        train_inverse: {length: 1500, lr: 0.00167}
      dp:
        train: {length: 22500, lr: 0.004}
      ddgil:
        train: {length: 10500, lr: 0.0025}
      idql:
        train: {length: 18000, lr: 0.005}
        train_critic: {length: 9000, lr: 0.003}
      omar:
        train: {length: 2000, lr: 0.01}
      ddgil_shared:
        train: {length: 31500, lr: 0.005}
      ddgil_exact:
        train: {length: 2500, lr: 0.01}
  holdem:
    settings:
      bc:
        train: {length: 2500, lr: 0.01}
      dbc:
        train: {length: 500, lr: 0.01}
        train_diffusion: {length: 333, lr: 0.005}
      dd:
        train: {length: 2000, lr: 0.006}
        train_inverse: {length: 1500, lr: 0.005}
      dp:
        train: {length: 833, lr: 0.004}
      ddgil:
        train: {length: 3500, lr: 0.005}
      idql:
        train: {length: 667, lr: 0.005}
        train_critic: {length: 333, lr: 0.003}
      omar:
        train: {length: 667, lr: 0.01}
      ddgil_shared:
        train: {length: 3500, lr: 0.005}
      ddgil_exact:
        train: {length: 833, lr: 0.01}
  tennis:
    settings:
      bc:
        train: {length: 7500, lr: 0.005}
      dbc:
        train: {length: 4500, lr: 0.005}
        train_diffusion: {length: 3000, lr: 0.0025}
      dd:
        train: {length: 6000, lr: 0.003}
        train_inverse: {length: 4500, lr: 0.0025}
      dp:
        train: {length: 7500, lr: 0.002}
      ddgil:
        train: {length: 31500, lr: 0.005}
      idql:
        train: {length: 18000, lr: 0.005}
        train_critic: {length: 9000, lr: 0.003}
      omar:
        train: {length: 2000, lr: 0.00333}
      ddgil_shared:
        train: {length: 31500, lr: 0.005}
      ddgil_exact:
        train: {length: 22500, lr: 0.01}
  boxing:
    settings:
      bc:
        train: {length: 2500, lr: 0.00333}
      dbc:
        train: {length: 500, lr: 0.01}
        train_diffusion: {length: 333, lr: 0.005}
      dd:
        train: {length: 2000, lr: 0.006}
        train_inverse: {length: 1500, lr: 0.005}
      dp:
        train: {length: 7500, lr: 0.002}
      ddgil:
        train: {length: 10500, lr: 0.0025}
      idql:
        train: {length: 6000, lr: 0.0025}
        train_critic: {length: 3000, lr: 0.0015}
      omar:
        train: {length: 6000, lr: 0.005}
      ddgil_shared:
        train: {length: 3500, lr: 0.005}
      ddgil_exact:
        train: {length: 7500, lr: 0.005}
  badminton:
    settings:
      bc:
        train: {length: 160, lr: 0.00333}
      dbc:
        train: {length: 90, lr: 0.01}
        train_diffusion: {length: 60, lr: 0.005}
      dd:
        train: {length: 2000, lr: 0.006}
        train_inverse: {length: 1500, lr: 0.005}
      dp:
        train: {length: 2500, lr: 0.00133}
      ddgil:
        train: {length: 10500, lr: 0.0025}
  terran:
    settings:
      bc:
        train: {length: 6000, lr: 0.0025}
      icq:
        train: {length: 4500, lr: 0.001}
      madiff:
        train: {length: 9000, lr: 0.0015}
      madiff-d:
        train: {length: 3000, lr: 0.003}
      hgcd:
        train: {length: 9000, lr: 0.0015}
  zerg:
    settings:
      bc:
        train: {length: 6000, lr: 0.0025}
      icq:
        train: {length: 4500, lr: 0.001}
      madiff:
        train: {length: 9000, lr: 0.0015}
      madiff-d:
        train: {length: 1000, lr: 0.003}
      hgcd:
        train: {length: 9000, lr: 0.0015}
  tag6:
    settings:
      bc:
        train: {length: 2500, lr: 0.01}
      dbc:
        train: {length: 1500, lr: 0.00333}
        train_diffusion: {length: 1000, lr: 0.00167}
      dd:
        train: {length: 667, lr: 0.006}
        train_inverse: {length: 500, lr: 0.005}
      dp:
        train: {length: 833, lr: 0.004}
      ddgil:
        train: {length: 31500, lr: 0.005}
  tag10:
    settings:
      bc:
        train: {length: 833, lr: 0.01}
      dbc:
        train: {length: 4500, lr: 0.005}
        train_diffusion: {length: 3000, lr: 0.0025}
      dd:
        train: {length: 667, lr: 0.006}
        train_inverse: {length: 500, lr: 0.005}
      dp:
        train: {length: 2500, lr: 0.00133}
      ddgil:
        train: {length: 3500, lr: 0.00167}
