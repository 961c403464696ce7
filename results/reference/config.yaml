scale: standard
games: [push, tag, spread, reference, connect4, holdem, tennis, boxing]
targets: [table1, fig4, summary, fig8, fig1, fig2, fig7]
backend: builtin
