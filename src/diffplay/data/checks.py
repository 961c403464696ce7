"""What demonstrations must satisfy, whoever wrote them. A fault is named by its agent, episode and step."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from diffplay.errors import UserError

if TYPE_CHECKING:
    from diffplay.data.episodes import Episodes, Track
    from diffplay.games.base import Game

SLACK = 1e-5  # of a bound's range, for rounding


def place(agent: str, episode: int, step: int) -> str:
    """`step` counts the agent's own actions, as an index into the user's arrays does."""
    return f"{agent}, episode {episode}, step {step} (both counted from 0)"


def require_shapes(agent: str, track: Track, episodes: int) -> None:
    ends, space = track.episode_ends, track.space
    if ends.shape != (episodes,) or ends.dtype.kind not in "iu" or (np.diff(ends.astype(int), prepend=0) < 0).any():
        raise UserError(f"{agent}: episode_ends must be {episodes} whole numbers that never fall")
    rows, seen = int(ends[-1]), track.observations.shape[1:]
    wanted = {
        **dict.fromkeys(["step", "rewards"], (rows,)),
        **dict.fromkeys(["terminated", "truncated"], (episodes,)),
        "observations": (rows, *seen),
        "final_observations": (episodes, *seen),
        "actions": (rows, *space.zeros(0).shape[1:]),
        "action_mask": (rows, space.choices),
    }
    for name, values in track.arrays().items():
        if values.shape != wanted.get(name, values.shape):
            sizes = f"{rows} rows in {episodes} episodes"
            raise UserError(f"{agent}: {name} has shape {values.shape}, and {sizes} need {wanted[name]}")
        if isinstance(values, np.ndarray) and values.dtype.kind not in "biuf":
            raise UserError(f"{agent}: {name} must be numbers, not {values.dtype}")


def sound_track(agent: str, track: Track, episodes: int) -> Track:
    require_shapes(agent, track, episodes)
    track = replace(track, episode_ends=track.episode_ends.astype(np.int64))

    def refuse(faulty: np.ndarray, fault: str, values: np.ndarray | None = None) -> None:
        if (rows := faulty.any(tuple(range(1, faulty.ndim)))).any():
            row = int(rows.argmax())
            shown = "" if values is None else values[row].tolist()
            episode = track.episode[row]
            raise UserError(
                f"{place(agent, episode, row - np.append(0, track.episode_ends)[episode])}: {fault.format(shown)}"
            )

    for name in ("observations", "actions", "rewards", "states"):
        if isinstance(values := getattr(track, name), np.ndarray) and values.dtype.kind == "f":
            refuse(~np.isfinite(values), f"a NaN or an infinity in {name}")
    if isinstance(finals := track.final_observations, np.ndarray) and not np.isfinite(finals).all():
        raise UserError(f"{agent}, episode {np.argwhere(~np.isfinite(finals))[0, 0]}: a NaN or an infinity at its end")
    step, space, actions = track.step.astype(np.int32), track.space, track.actions
    refuse(
        (np.diff(step, prepend=-1) <= 0) & (np.diff(track.episode, prepend=-1) == 0), "steps must rise in an episode"
    )
    choice, reals = space.split(actions)
    low, high = np.array(space.low), np.array(space.high)
    outside = np.abs(reals - (low + high) / 2) > (0.5 + SLACK) * (high - low)
    refuse(outside, f"the action {{}} is not between {low.tolist()} and {high.tolist()}", actions)
    mask = None if track.action_mask is None else track.action_mask.astype(bool, copy=False)
    if choice is not None:
        given = actions if actions.ndim == 1 else actions[:, 0]
        refuse(
            (given != choice) | (choice < 0) | (choice >= space.choices),
            f"the action {{}} is not one of 0 to {space.choices - 1}",
            given,
        )
        if mask is not None:
            refuse(~mask[np.arange(len(choice)), choice], "the action {} is one that the mask forbids", choice)
    rewards = None if track.rewards is None else track.rewards.astype(np.float32, copy=False)
    ends = {name: getattr(track, name).astype(bool) for name in ("terminated", "truncated")}
    return replace(track, step=step, actions=space.join(choice, reals), action_mask=mask, rewards=rewards, **ends)


def sound(episodes: Episodes) -> Episodes:
    """The same episodes with every array in its usual type, or else an error."""
    if episodes.primary not in episodes.agents:
        raise UserError(f"the primary, {episodes.primary}, is not among the agents: {', '.join(episodes.agents)}")
    if not len(episodes):
        raise UserError("there are no episodes")
    return replace(
        episodes, agents={name: sound_track(name, each, len(episodes)) for name, each in episodes.agents.items()}
    )


def require_played_in(game: Game, episodes: Episodes) -> None:
    if episodes.game != game.name or episodes.primary != game.primary:
        raise UserError(f"these imitate {episodes.primary} in {episodes.game}, not {game.primary} in {game.name}")
    shapes = game.observation_shapes()
    for agent, track in episodes.agents.items():
        if agent not in game.agents:
            raise UserError(f"{game.name} has no agent {agent}, only {', '.join(game.agents)}")
        if (found := track.observations.shape[1:]) != shapes[agent]:
            raise UserError(f"{place(agent, 0, 0)}: the observation has shape {found}, not {shapes[agent]}")
        if track.space != game.agents[agent].actions:
            raise UserError(f"{agent} has {track.space}, and in {game.name} it has {game.agents[agent].actions}")
