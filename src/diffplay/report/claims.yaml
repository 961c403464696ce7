# The papers' claims, each with the rule that decides it. docs/claims.md explains the keys.
#
# The smallest effects that matter: 0.05 of the way from random play to the expert between methods, and 0.02 between ways
# to guide one network, where the paper speaks of slight gains; two points of win rate; and 0.05 of JSD, which is the
# noise between halves of a real player's rallies.
games:
  - &eight [push, tag, spread, reference, connect4, holdem, tennis, boxing]
  - &particles [push, tag, spread, reference]
  - &others [connect4, holdem, tennis, boxing]
  - &atari [tennis, boxing]
  - &races [terran, zerg]

claims:
  d1:
    claim: DDGIL is best or tied in most rows
    published: 17 of 22 rows (Table 1)
    shown_in: table1
    needs: most
    comparisons:
      - a: &ddgil {method: ddgil}
        relation: keeps_up_with
        b: &baselines {method: [bc, dbc, dd, dp]}
        margin: 0.02
        measure: papers
        where: {game: *eight}
        each: [game, opponent]
  d2:
    claim: DDGIL beats DP
    published: 21 of 22 rows (Table 1)
    shown_in: table1
    comparisons:
      - &ahead {a: *ddgil, b: {method: dp}, margin: 0.05, where: {game: *eight}}
  d3:
    claim: DDGIL beats DD
    published: 21 of 22 rows (Table 1)
    shown_in: table1
    comparisons:
      - {<<: *ahead, b: {method: dd}}
  d4:
    claim: DDGIL beats BC
    published: 17 of 18 rows (Table 1)
    shown_in: table1
    comparisons:
      - {<<: *ahead, b: {method: bc}}
  d5:
    claim: DDGIL is comparable to DBC on the particle games, and ahead elsewhere
    published: ahead in 17 of 22 rows (5.4)
    shown_in: table1
    comparisons:
      - {<<: *ahead, relation: equals, b: {method: dbc}, where: {game: *particles}, title: on the particle games}
      - {<<: *ahead, b: {method: dbc}, where: {game: *others}, title: on the other games}
  d6:
    claim: BC and DBC fall behind the diffusion policies on Atari
    published: on Tennis, DBC 0.37 against DDGIL 0.81 (5.3)
    shown_in: table1
    comparisons:
      - {a: {method: [dd, dp, ddgil]}, b: {method: [bc, dbc]}, margin: 0.05, where: {game: *atari}}
  d7:
    claim: DDGIL gains more than the baselines as opponents weaken
    published: on Connect4, 15 points where BC loses 2 (5.4)
    shown_in: table1
    comparisons:
      - a: *ddgil
        b: *baselines
        margin: 0.02
        measure: papers
        where: {game: *eight, opponent: [medium, weak]}
        less: {opponent: expert}
        title: when opponents are weaker
  d8:
    claim: The dynamic weight beats w = 1 outside the particle games
    published: slightly (D.2)
    shown_in: fig4
    comparisons:
      - {data: guidance, a: {weight: dynamic}, b: {weight: 1}, margin: 0.02, where: {game: *others}}
  d9:
    claim: On the particle games a fixed w of 0.75 or more beats the dynamic weight
    published: by 0.2 to 0.3 (D.2)
    shown_in: fig4
    under: &mixes {mix: [unconditional, opponent]}  # Eq 9 and D.2 differ on what gets 1 - w
    comparisons:
      - {data: guidance, a: {weight: [0.75, 1]}, b: {weight: dynamic}, margin: 0.02, where: {game: *particles}}
  d10:
    claim: Hold'em is best at w = 0.5
    published: D.2
    shown_in: fig4
    under: *mixes
    comparisons:
      - {data: guidance, a: {weight: 0.5}, b: {weight: [0, 0.25, 0.75, 1]}, margin: 0.02, where: {game: holdem}}
  d11:
    claim: w = 0 is worst everywhere
    published: D.2
    shown_in: fig4
    under: *mixes
    comparisons:  # against the mean of the other settings, as the paper compares it
      - data: guidance
        a: {}
        b: {weight: 0}
        margin: 0.02
        where: {game: *eight, weight: [0.25, 0.5, 0.75, 1, dynamic]}
        each: game
  d12:
    claim: >
      The weight follows the opponent: it beats a schedule that depends on the denoising step alone, and opponent models
      that are shown another episode
    published: not tested (4.3)
    shown_in: controls
    comparisons:
      - {data: controls, a: {control: dynamic}, b: {control: [step_means, shuffled]}, margin: 0.02, where: {game: *eight}}
  d13:
    claim: More data helps, by less than 50% from the smallest set to the largest
    published: D.1
    shown_in: fig3
    comparisons:  # a share of a raw return depends on its zero, so 50% is of the way from random play to the expert
      - &more
        data: ablations
        a: {demos: all}
        b: {demos: fewest}
        margin: 0.05
        where: {game: *eight, method: [bc, dbc, dd, dp, ddgil]}
      - {<<: *more, a: {demos: fewest}, relation: keeps_up_with, b: {demos: all}, margin: 0.5}
  d14:
    claim: DDGIL matches offline RL on the particle games, and trails it on Connect4 and Atari
    published: Table 5
    shown_in: table5
    comparisons:
      - {<<: *ahead, relation: equals, b: &rl {method: [idql, omar]}, where: {game: [push, tag, spread]}, title: on the particle games}
      - {a: *rl, b: *ddgil, margin: 0.05, where: {game: connect4}}
      - {a: *rl, b: *ddgil, margin: 0.05, where: {game: *atari}, title: on Atari}
  d15:
    claim: DDGIL holds its win rate with 6 and 10 opponents, ahead of all baselines
    published: 0.34, 0.37 and 0.35 (Table 6)
    shown_in: table6
    comparisons:
      - {data: ablations, a: {game: [tag6, tag10]}, relation: keeps_up_with, b: {game: tag}, margin: 0.02, measure: papers, where: *ddgil}
      - {<<: *ahead, data: ablations, b: *baselines, where: {game: [tag6, tag10]}}
  d16:
    claim: One shared model loses much of the score, and is faster
    published: on Push, 0.81 falls to 0.13, in 26% less time (Table 7)
    shown_in: table7
    comparisons:
      - {<<: *ahead, data: ablations, b: &shared {method: ddgil_shared}, margin: 0.1}
      - {<<: *ahead, data: costs, a: *shared, b: *ddgil}  # 5% faster
  d17:
    claim: In badminton DP and DDGIL beat BC, DBC and DD
    published: 6 of 6 match-ups (Table 2)
    shown_in: table2
    under: &rules {rule: [situation, class]}  # the two ways in which our simulator can find a shot unplayable
    comparisons:
      - {data: matches, a: {method: [dp, ddgil]}, b: {method: [bc, dbc, dd]}, margin: 0.02}
  d18:
    claim: In badminton DDGIL beats DP
    published: 5 of 6 match-ups (Table 2)
    shown_in: table2
    under: *rules
    comparisons:
      - {data: matches, a: *ddgil, b: {method: dp}, margin: 0.02}
  d19:
    claim: DDGIL's rally lengths are closest to real play
    published: JSD below 0.1, and the others' above 0.2 (Figure 5)
    shown_in: fig5
    under: *rules
    comparisons:
      - {data: matches, a: *ddgil, b: *baselines, margin: 0.05, measure: likeness}

  h1:
    claim: HGCD beats MADiff, centralised and decentralised
    published: 8 of 8 cells (Table 1)
    shown_in: hgcd_table1
    comparisons:
      - &hgcd
        data: battles
        a: {method: hgcd}
        b: {method: madiff}
        margin: 0.02
        where: {game: *races, execution: [centralised, decentralised]}
        each: execution
  h2:
    claim: HGCD beats BC
    published: 4 of 4 cells (Table 1)
    shown_in: hgcd_table1
    comparisons:
      - &apart {<<: *hgcd, b: {method: bc}, where: {game: *races, execution: decentralised}, each: []}
  h3:
    claim: HGCD beats ICQ
    published: 4 of 4 cells (Table 1)
    shown_in: hgcd_table1
    comparisons:
      - {<<: *apart, b: {method: icq}}
  h4:
    claim: HGCD's lead over MADiff grows with limited data, on unseen teams
    published: 3 of 4 pairs of cells (Table 1)
    shown_in: hgcd_winrates
    comparisons:
      - {<<: *hgcd, where: {game: *races, data: limited, teams: unseen}, less: {data: full}, each: []}
  h5:
    claim: "The graph is the cause: HGCD beats itself with messages off, and with one class for all units"
    published: not tested (4)
    shown_in: hgcd_ablations
    comparisons:
      - {<<: *hgcd, b: {method: [hgcd-silent, hgcd-oneclass]}, where: {game: *races, data: full}, each: []}
