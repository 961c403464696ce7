# A first run on a laptop: small networks and short training.
seeds: 3
episodes: 200
ablation_seeds: 1
ablation_episodes: 1000
ladder_episodes: 2000
demos: 500
expert: ppo

settings:
  bc: {train: {length: 1500}}
  dbc: {width: 128, train: {length: 1500}, train_diffusion: {length: 1000}}
  dd: {width: 64, depth: 1, horizon: 2, denoising_steps: 10, inverse_width: 128, train: {length: 1500}, train_inverse: {length: 1500}}
  dp: {width: 96, depth: 1, train: {length: 3000}}
  ddgil: {width: 128, train: {length: 2500}}

per_game:
  connect4: {expert: dqn}
  holdem: {expert: nfsp}
  atari:
    expert: atari_script
    episodes: 20
    ablation_episodes: 60
    ladder_episodes: 60
    demos: 150
