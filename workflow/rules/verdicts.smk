"""The targets that are made from the others: the verdicts, the page, and the comparison with the reference run."""

from diffplay.errors import require_known
from diffplay.reference import reference_folder


def stem(report):
    return Path(report.files[0]).stem


try:
    for name in RUN.targets or ():
        require_known("target", name, dict.fromkeys(map(stem, REPORTS.values())))
except UserError as error:
    refuse(error)

WANTED = [each for each in REPORTS.values() if (stem(each) in RUN.targets if RUN.targets else each.usual and each.about.selected)]
CLAIMED = "table1 table2 table5 table6 table7 fig3 fig4 controls hgcd_table1 hgcd_winrates hgcd_ablations paper_settings"
SCORED = "table1 table2 table5 table6 table7 controls hgcd_table1 hgcd_winrates hgcd_ablations paper_settings"


def evidence(wildcards):
    inputs = (paths for each in WANTED if stem(each) in CLAIMED.split() for paths in each.inputs.values())
    return list(dict.fromkeys(path for paths in inputs for path in paths(wildcards)))


def shared_with_reference(folder):
    def paths(wildcards):
        kept = [name for name in SCORED.split() if (reference_folder() / f"{name}.csv").exists()]
        names = [name for name in kept if f"results/{name}.csv" in [each.files[0] for each in WANTED]]
        refuse(not names and f"the reference has only these tables to compare with: {', '.join(kept)}")
        return [f"{folder}/{name}.csv" for name in names]

    return paths


CLAIMS = [*multiext("results/claims", ".csv", ".md", ".tex"), "results/claims.tests.csv"]
ON_THE_PAGE = {"targets": [CLAIMS[0], *dict.fromkeys(file for each in WANTED for file in (each.files[0], *each.along))]}
COMPARED = {"targets": shared_with_reference("results"), "reference": shared_with_reference(reference_folder())}
REPORTS |= {
    "claims": Report(CLAIMS, LADDER, "claims", {"evidence": evidence}, SCALE | {"claims": json.dumps(RUN.claims, default=str)}),
    "page": Report(["results/report.html"], LADDER, "page", ON_THE_PAGE, SCALE),
    "versus_reference": Report(table("versus_reference"), LADDER, "compare", COMPARED, SCALE),
}
