# The results that we publish: the papers' data sizes, with networks that two cores can afford.
# These lengths and learning rates are where tuning starts. What it chose is in tuned/standard.yaml, and replaces them.
seeds: 5
episodes: 1000
ablation_seeds: 3
ablation_episodes: 1000
ladder_episodes: 3000
demos: 500
fewer_demos: [50, 100, 250]
expert: ppo

settings:
  encoder: {train: {length: 6000}}
  bc: {width: 128, train: {length: 2500, lr: 0.01}}
  dbc:
    width: 128
    train_diffusion: {length: 1000, lr: 0.005}
    train: {length: 1500, lr: 0.01}
  dd:
    width: 64
    depth: 1
    horizon: 2
    inverse_width: 128
    train: {length: 2000, lr: 0.006, batch: 128}
    train_inverse: {length: 1500, lr: 0.005}
  dp: {width: 128, depth: 1, train: {length: 2500, lr: 0.004}}
  ddgil: &ddgil {width: 128, train: {length: 3500, lr: 0.005}}
  ddgil_shared: *ddgil
  ddgil_exact: {width: 128, train: {length: 2500, lr: 0.01}}
  idql:
    <<: &critic {width: 128, critic_width: 128, discount: 0.9, target_rate: 0.02}
    candidates: 8
    train: {length: 2000, lr: 0.005}
    train_critic: {length: 1000, lr: 0.003}
  omar: {<<: *critic, train: {length: 2000, lr: 0.01}}
  ppo: {rounds: 600, ranking_episodes: 1000}
  dqn: {rounds: 1000, ranking_episodes: 1000}
  nfsp: {hands: 120000, ranking_episodes: 3000}

per_game:
  push:
    settings: {ppo: {rounds: 200, width: 64}}
  tag:
    # The usual four trials and a longer one, in each game where those leave a method rising, and well behind the best.
    trials: &five [{length: 0.3333}, {}, {lr: 0.3333}, {length: 3, lr: 0.5}, {length: 9}]
    settings: {ppo: {rounds: 400, width: 64, lr: 0.004}}
  tag6: &crowd
    trials: *five
    settings: {ppo: {copies: 128, width: 64, lr: 0.004}}
  tag10: *crowd
  spread: {trials: *five}
  connect4: {expert: dqn, trials: *five}
  holdem: {expert: nfsp, ablation_episodes: 4000, trial_episodes: 30000, ladder_episodes: 12000}  # a hand is mostly luck
  atari:
    expert: atari_script
    trials: *five
    episodes: 100
    ablation_episodes: 100
    ladder_episodes: 150
    demos: 250
    fewer_demos: [10, 50, 100]
    settings:
      ppo: {copies: 8, minibatches: 4, lr: 2.5e-4, ranking_episodes: 20}  # if chosen: a round of images is large
      atari_script: {checkpoints: 6, ranking_episodes: 30}
      encoder: {width: 128, train: {length: 3000, batch: 32}}
      dd: {denoising_steps: 25}
      dp: {denoising_steps: 20, extra_steps: 8}
      ddgil: &twenty {denoising_steps: 20}
      ddgil_shared: *twenty
      ddgil_exact: *twenty
  boxing: {trial_episodes: 300}
  own:  # the user's games, which step one copy at a time
    episodes: 300
    ablation_episodes: 300
    ladder_episodes: 1000
    settings: {ppo: {copies: 64, minibatches: 4, epochs: 4, gamma: 0.95, ranking_episodes: 150}}
  badminton:
    expert: rallynet
    episodes: 20  # matches
    settings:  # longer, and these two memorise a player's 3,000 strokes
      bc: {train: {length: 160}}
      dbc: {train_diffusion: {length: 60}, train: {length: 90}}
  battle:
    seeds: 3
    episodes: 50  # for each of the 20 teams, as in HGCD
    settings:
      ppo: {precision: auto, checkpoints: 48, gamma: 0.99, gae_lambda: 0.9, entropy: 0.02, epochs: 3, minibatches: 8}
      bc: {width: 64, sequence: 20, train: {length: 2000, batch: 32, lr: 0.005}}
      icq: {precision: fp32, actor_temperature: 1, train: {length: 1500, batch: 32, lr: 0.002}}
      madiff: &planner
        levels: [1, 1]
        blocks: 1
        reach: 1
        past: 1
        horizon: 2
        predict: clean
        sampling_steps: 3
        inverse_width: 128
        train: {length: 3000, batch: 64, lr: 0.003}
        train_inverse: {length: 1500, batch: 128, lr: 0.005}
      hgcd: *planner
  terran: {demos: 12000}
  zerg:
    demos: 23000
    settings:
      ppo: {rounds: 1500}
      replay: {keep: 0.2}
      madiff: &brief {train_inverse: {length: 600}}  # longer, and it trusts plans more than they deserve
      hgcd: *brief
