scale: standard
games: [push, reference, holdem, boxing, connect4, tennis]
targets: [table1, fig4, summary, fig8]
backend: builtin
