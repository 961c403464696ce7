"""Heterogeneous Graph Conditioned Diffusion (HGCD 2).

Agents pass messages on the U-Net's skips, through graph attention with weights by class. The embedding of those
messages and the return are together the condition of classifier-free guidance. One model plays centralised, on the
complete graph, and decentralised, where an agent hears only those that it can see.
"""

from functools import partial

import torch
from torch import Tensor

from diffplay.data.domain import Domain
from diffplay.data.graph import Graph
from diffplay.methods.planner import Planner
from diffplay.nets.exchanges import HetGAT, Links
from diffplay.settings import PlannerSettings


class Settings(PlannerSettings):
    messages: bool = True  # false cuts every edge, and leaves each agent's own term
    classes: bool = True  # false gives all agents the same weights


class HGCD(Planner):
    def __init__(self, settings: Settings, domain: Domain) -> None:
        assert domain.team
        classes = len(domain.team.class_columns) if settings.classes else 1
        super().__init__(settings, domain, partial(HetGAT, classes=classes), at_bottleneck=False)

    def links(self, graph: Graph, conditioned: Tensor) -> Links:
        if self.training:  # on either graph, equally often
            edges = graph.complete.where(
                torch.rand(len(conditioned), 1, 1, device=conditioned.device) < 0.5, graph.sight
            )
        else:
            edges = graph.complete if self.settings.execution == "centralised" else graph.sight
        classes = graph.classes if self.settings.classes else graph.alive[..., None]
        return Links(classes, edges & self.settings.messages, heard=conditioned)
