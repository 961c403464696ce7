scale: standard
games: [push, reference, holdem, boxing]
targets: [table1, fig4, summary, fig8]
backend: builtin
