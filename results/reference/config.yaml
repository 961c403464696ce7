scale: standard
games: [push, spread, reference, connect4, holdem, tennis, boxing]
targets: [table1, fig4, summary, fig8]
backend: builtin
