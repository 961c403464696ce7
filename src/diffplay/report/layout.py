"""Grids of text as Markdown and LaTeX."""

import re
from dataclasses import dataclass

METHOD_TITLES = {
    "bc": "BC",
    "dbc": "DBC",
    "dd": "DD",
    "dp": "DP",
    "ddgil": "DDGIL",
    "expert": "Expert",
    "random": "Random",
}
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$"}
LATEX |= {"±": r"$\pm$", "†": r"$\dagger$", "−": "$-$", "×": r"$\times$", **{sign: "\\" + sign for sign in "&%$#_{}"}}
UPRIGHT_CHARACTERS = 80  # a wider table is set sideways


class Bold(str):
    pass


@dataclass(frozen=True)
class Grid:
    caption: str
    rows: list[list[str]]  # the first is the header
    labels: int  # leading columns that name a row, and so are set flush left

    def markdown(self) -> str:
        def written(cell: str) -> str:
            text = re.sub(r"([\\|*_<`\[])", r"\\\1", cell)
            return f"**{text}**" if isinstance(cell, Bold) else text

        rows = [[written(cell) for cell in row] for row in self.rows]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * (width - 1) + ("-" if i < self.labels else ":") for i, width in enumerate(widths)])
        pad = [str.ljust if i < self.labels else str.rjust for i in range(len(widths))]
        lines = [
            " | ".join(fit(cell, width) for fit, cell, width in zip(pad, row, widths, strict=True)) for row in rows
        ]
        return "".join(f"| {line} |\n" for line in lines) + f"\n{written(self.caption)}\n"

    def latex(self) -> str:
        """Needs the packages booktabs and rotating."""

        def written(cell: str) -> str:
            text = "".join(LATEX.get(character, character) for character in cell)
            return rf"\textbf{{{text}}}" if isinstance(cell, Bold) else text

        header, *body = (" & ".join(map(written, row)) + r" \\" for row in self.rows)
        columns = "l" * self.labels + "r" * (len(self.rows[0]) - self.labels)
        table = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
        fitted = [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%", *table, r"\end{tabular}}"]
        kind = "sidewaystable" if max(len("".join(row)) for row in self.rows) > UPRIGHT_CHARACTERS else "table"
        lines = [rf"\begin{{{kind}}}", r"\centering", *fitted, rf"\caption{{{written(self.caption)}}}"]
        return "\n".join([*lines, rf"\end{{{kind}}}", ""])


def number(value: float) -> str:
    return "n/a" if value != value else f"{value:z.2f}".replace("-", "−")
