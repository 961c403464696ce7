scale: standard
games: [push, tag, spread, reference, connect4, holdem, tennis, boxing, badminton,
  terran, zerg]
targets: [table1, fig4, summary, fig8, fig1, fig2, fig7, table2, fig5, fig6, badminton_fidelity,
  badminton_rally, controls, hgcd_table1, hgcd_winrates, hgcd_ablations, hgcd_fig1,
  hgcd_battle, paper_settings]
backend: builtin
