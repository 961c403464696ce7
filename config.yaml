# What to run. docs/configuration.md lists every key. Any of them can also follow the target on the command line:
#   snakemake results/table1.csv --config scale=standard games=[push,tag] methods=[bc,ddgil] seeds=2

scale: quick  # quick, standard or paper: a file in workflow/scales/
games: [push, tag, spread, reference, connect4, holdem, tennis, boxing]
methods: [bc, dbc, dd, dp, ddgil]
backend: builtin  # evaluate on the fast versions of the games, or on pettingzoo's own
device: cpu  # cpu, cuda, or auto for a GPU if there is one

# Any key of the scale can be replaced here, for all games or for some:
# seeds: 5
# settings:
#   ddgil: {consistency: 0.5, train: {length: 6000}}
# per_game:
#   mpe: {expert: maddpg}
