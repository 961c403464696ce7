scale: standard
games: [push]
targets: [table1, fig4]
backend: builtin
