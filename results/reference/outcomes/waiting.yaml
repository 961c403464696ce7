scale: standard
games: [push, tag, spread, reference, connect4, holdem, tennis, boxing, badminton]
targets: [table1, fig4, summary, fig8, fig1, fig2, fig7, table2, fig5, fig6, badminton_fidelity,
  badminton_rally, controls]
backend: builtin
