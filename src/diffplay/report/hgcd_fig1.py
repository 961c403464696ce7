"""HGCD's Figure 1: the architecture, as we implement it."""

from pathlib import Path

from matplotlib.figure import Figure

from diffplay.report.diagram import Diagram
from diffplay.report.figures import BLUE, GREEN, ORANGE, PURPLE, SKY, save_figure

NODES = [(1.0, 0.75, "o", ORANGE), (1.65, 1.1, "o", ORANGE), (1.65, 0.4, "s", SKY), (2.3, 0.75, "D", PURPLE)]
EDGES = [(1, 0), (2, 0), (1, 2), (3, 1), (2, 3)]


def draw_planner(page: Diagram) -> None:
    page.box((0.6, 3.5), (1.0, 0.62), "Agent $i$'s window\n$x_k$: history, then\na noisy future", "0.5")
    page.arrow((1.1, 3.5), (1.45, 3.5))
    page.box((3.0, 2.85), (3.4, 2.2), "", "0.5", fill=0)
    page.text((3.0, 3.83), "Temporal U-Net $\\epsilon_\\theta$, shared by all agents")
    for level, y in enumerate((3.5, 2.8, 2.1)):
        page.box((1.85, y), (0.8, 0.36), f"Encoder {level + 1}", BLUE)
        page.box((4.15, y), (0.8, 0.36), f"Decoder {level + 1}", BLUE)
        if level:
            page.arrow((1.85, y + 0.52), (1.85, y + 0.18))
            page.arrow((4.15, y + 0.18), (4.15, y + 0.52))
            page.box((3.0, y), (0.66, 0.36), "HetGAT", GREEN)
            for start, label in ((2.25, f"$m_{level + 1}$"), (3.33, f"$z_{level + 1}$")):
                page.arrow((start, y), (start + 0.42, y))
                page.text((start + 0.2, y + 0.11), label)
    page.arrow((1.85, 1.92), (1.85, 1.83), (4.15, 1.83), (4.15, 1.92))
    page.box((0.6, 2.45), (1.0, 0.5), "Step $k$, and the\ntarget return $R$", "0.5")
    page.arrow((1.1, 2.45), (1.3, 2.45))

    page.arrow((4.55, 3.5), (4.95, 3.5))
    plain, given = r"\epsilon_\theta(x_k, \varnothing)", r"\epsilon_\theta(x_k, (z, R))"
    guided = rf"$\hat\epsilon = {plain} + \omega\,[{given} - {plain}]$"
    page.box((6.05, 3.5), (2.2, 0.62), f"Classifier-free guidance (Eq 1)\n{guided}", GREEN)
    page.arrow((6.05, 3.81), (6.05, 4.1), (0.6, 4.1), (0.6, 3.81))
    page.text((3.3, 4.2), "$x_{k-1}$, until the plan is clean")
    page.arrow((6.05, 3.19), (6.05, 2.98))
    page.box((6.05, 2.8), (2.2, 0.36), "Planned observations $o_{t+1}, \\ldots, o_{t+H}$", "0.5")
    page.arrow((6.05, 2.62), (6.05, 2.35))
    page.box((6.05, 2.1), (2.2, 0.5), "Inverse dynamics\n$a_t = f_\\phi(o_t, o_{t+1})$", ORANGE)


def draw_graph(page: Diagram) -> None:
    page.box((3.6, 0.78), (7.0, 1.4), "", GREEN, fill=0.05)
    page.text((0.5, 1.3), "HetGAT", size=9)
    for sender, receiver in EDGES:
        page.arrow(NODES[sender][:2], NODES[receiver][:2], colour=NODES[sender][3], inset=9)
    for x, y, marker, colour in NODES:
        page.axes.plot(x, y, marker, color=colour, markersize=12)
    page.text(NODES[0][:2], "$i$")
    page.text((1.65, 0.18), "A shape for each class", size=7)
    score = r"\sigma(a_{l \to c} \cdot [W_c m_i \,\Vert\, W_{l \to c} m_j])"
    page.text((4.9, 1.22), r"$\alpha_{ij} = \mathrm{softmax}_{j \in N_l(i)}\; " + score + "$", 9)
    page.text((4.9, 0.82), "$z_i = \\sigma(W_c m_i + \\sum_l \\sum_{j \\in N_l(i)} \\alpha_{ij} W_{l \\to c} m_j)$", 9)
    neighbours = "all living agents in centralised play, and those in sight in decentralised play."
    page.text(
        (4.9, 0.33), f"Agent $i$ has class $c$, and $N_l(i)$ are its neighbours of class $l$:\n{neighbours}", size=7
    )


def draw() -> Figure:
    page = Diagram(7.2, 4.35)
    draw_planner(page)
    draw_graph(page)
    return page.figure


def run(out: Path) -> None:
    save_figure(draw, out)
