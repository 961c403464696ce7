from dataclasses import fields

import numpy as np
import pytest
import torch

from diffplay.data.episodes import Track

torch.set_num_threads(1)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def assert_same_episodes():
    def check(first, second):
        assert (list(first.agents), first.primary) == (list(second.agents), second.primary)
        for agent, track in first.agents.items():
            for name in (field.name for field in fields(Track)):
                ours, theirs = getattr(track, name), getattr(second.agents[agent], name)
                if name == "space" or ours is None:
                    assert ours == theirs
                else:
                    np.testing.assert_array_equal(ours[:], theirs[:], err_msg=f"{agent} {name}", strict=True)

    return check
