scale: standard
targets: [table1, fig4, summary, fig8, fig1, fig2, fig7, table2, fig5, fig6, badminton_fidelity,
  badminton_rally, controls, hgcd_table1, hgcd_winrates, hgcd_ablations, hgcd_fig1,
  hgcd_battle, paper_settings, table6, table3, table4, table8, table9, table11, table5,
  table7, table10]
backend: builtin
