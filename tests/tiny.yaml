# The whole workflow at the smallest sizes that run. Its scores mean nothing.
games: [tag, tag6, spread, connect4, holdem, boxing, badminton, zerg]
players: {A: Ann Alpha, B: Bo Beta}  # in the matches that the tests invent
seeds: 1
episodes: 4
ablation_episodes: 4
ladder_episodes: 4
demos: 4
fewer_demos: []
claims:
  mine:
    claim: One of each kind of {data}
    comparisons:
      - &one {a: {method: ddgil}, b: {method: bc}, margin: 0.1}
      - {<<: *one, data: ablations}
      - {<<: *one, data: costs}
      - {<<: *one, data: guidance, a: {weight: 1}, b: {weight: 0.5}}
      - {<<: *one, data: controls, a: {control: dynamic}, b: {control: c=1}}
      - {<<: *one, data: battles, a: {method: hgcd-silent}}
settings:
  ppo: {rounds: 4, copies: 8, width: 32, checkpoints: 4, ranking_episodes: 4}
  maddpg: {rounds: 4, copies: 4, updates: 1, batch: 16, width: 32, checkpoints: 4, ranking_episodes: 4}
  dqn: {rounds: 4, copies: 4, updates: 1, batch: 16, width: 32, checkpoints: 4, ranking_episodes: 4}
  nfsp: {hands: 100, batch: 16, width: 32, checkpoints: 3, ranking_episodes: 4}
  atari_script: {checkpoints: 3, ranking_episodes: 1}
  encoder: &small {width: 32, train: &short {length: 5, batch: 16}}
  bc: *small
  dbc: {<<: *small, train_diffusion: *short}
  dd: {<<: *small, denoising_steps: 2, inverse_width: 32, train_inverse: *short}
  dp: {<<: *small, denoising_steps: 2, extra_steps: 1}
  ddgil: &ddgil {<<: *small, denoising_steps: 2}
  ddgil_shared: *ddgil
  ddgil_exact: *ddgil
  idql: {<<: *small, critic_width: 32, denoising_steps: 2, candidates: 2, train_critic: *short}
  omar: {<<: *small, critic_width: 32}
  rallynet: {epochs: 2, search_rallies: 2}
  icq: *small
  madiff: &planner {<<: *small, sampling_steps: 1, inverse_width: 32, train_inverse: *short}
  hgcd: *planner
per_game:
  tag: {seeds: 2, fewer_demos: [2]}
  badminton: {episodes: 2}
  battle: {episodes: 2, demos: 40}
  spread: {expert: maddpg}
  boxing: {episodes: 2, ablation_episodes: 2, ladder_episodes: 2, demos: 3, fewer_demos: [2]}
