"""The settings that several parts share. A method's or an expert's own are the `Settings` class in its module."""

import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from diffplay.errors import UserError, require_known
from diffplay.games.base import Actions


def as_whole(value: Any) -> Any:
    """YAML reads 1e5 as text, and yes as true."""
    if isinstance(value, bool):
        raise ValueError(f"expected a number, got {str(value).lower()}")
    return float(value) if isinstance(value, str) and re.fullmatch(r"\d+\.?\d*[eE]\+?\d+", value.strip()) else value


Integer = Annotated[int, BeforeValidator(as_whole)]
Count = Annotated[Integer, Field(gt=0, le=10**9)]  # for what costs only time
Rows = Annotated[Integer, Field(gt=0, le=100_000)]  # of a batch
Memory = Annotated[Integer, Field(gt=0, le=10**7)]  # rows of a replay buffer
Size = Annotated[Integer, Field(gt=0, le=10_000)]  # along any other axis
Layers = Annotated[Integer, Field(gt=0, le=100)]
Extra = Annotated[Integer, Field(ge=0, le=10_000)]
Whole = Annotated[Integer, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Sequence = Annotated[Integer, Field(ge=2, le=10_000)]  # steps that a recurrent network is trained through
Checkpoints = Annotated[Integer, Field(ge=3, le=1000)]  # one for each rung of the ladder, at least
Width = Annotated[Integer, Field(gt=0, le=8192, multiple_of=32)]  # so that it splits among heads and U-Net levels


class Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def checked[Schema: Checked](schema: type[Schema], values: Any, where: str = "") -> Schema:
    """Parse settings as people type them, such as "1e-4" or "false". The first fault becomes one line."""
    try:
        return schema.model_validate(values)
    except ValidationError as faults:
        fault = faults.errors()[0]
        path = [where] if where else []
        holder: Any = schema
        for key in map(str, fault["loc"]):
            if not hasattr(holder, "model_fields"):
                break
            require_known(f"key in {'.'.join(path)}:" if path else "key", key, holder.model_fields)
            path.append(key)
            holder = holder.model_fields[key].annotation
        said = fault["ctx"]["error"] if fault["type"] == "value_error" else f"{fault['msg']}, got {fault['input']!r}"
        raise UserError(f"{'.'.join(path)}: {said}") from None


class Training(Checked):
    """One run of the training loop."""

    length: Count = 2000  # how long to train, in `unit`
    unit: Literal["steps", "epochs"] = "steps"  # an epoch is one pass over the transitions
    batch: Rows = 256
    lr: Positive = 2e-3  # Adam's learning rate, at its peak
    decay: bool = True  # warm up, then fall to zero along a cosine; false keeps the rate constant
    clip: Positive | None = None  # the largest norm of a gradient
    average: Annotated[float, Field(ge=0, lt=1)] = 0  # keep a moving average of the weights, with this decay a step

    def batches(self, rows: int) -> int:
        """In an epoch."""
        return -(-rows // self.batch)

    def steps(self, rows: int) -> int:
        return self.length * (self.batches(rows) if self.unit == "epochs" else 1)


class NetworkSettings(Checked):
    """What every method, and the autoencoder, has."""

    seats: ClassVar[tuple[str, ...]] = ("one",)  # whether a method can play one agent, a "team", or both
    held: ClassVar[tuple[str, ...]] = ()  # its trainings that tuning leaves alone
    width: Width = 256  # hidden units
    train: Training = Training()
    precision: Literal["auto", "fp32"] = "auto"  # auto multiplies in bfloat16 where the processor does so natively

    @classmethod
    def refusal(cls, actions: Actions) -> str:
        """Why the method cannot play a game with such actions, if it cannot."""
        return ""


class GuidedSettings(NetworkSettings):
    """What DDGIL and its two other forms share."""

    denoising_steps: Size = 15
    weight: Share | Literal["dynamic"] = "dynamic"  # w: Eq 10, or a constant
    mix: Literal["unconditional", "opponent"] = "unconditional"  # what gets 1 - w: as in Eq 9, or as in D.2

    @classmethod
    def refusal(cls, actions: Actions) -> str:
        reason = "it compares noise across agents, and here their action spaces differ, or there is only one agent"
        return "" if actions.alike else reason


class DenoiserSettings(GuidedSettings):
    """What DDGIL has when networks predict its noise."""

    consistency: Weight = 0.1  # c in Eq 8
    condition_dropout: Share = 0.1  # trains the primary's unconditional branch


class CriticSettings(NetworkSettings):
    """What IDQL and OMAR share."""

    critic_width: Width = 256
    discount: Annotated[float, Field(ge=0, lt=1)] = 0.99
    target_rate: Annotated[float, Field(gt=0, le=1)] = 0.005  # how far the critic's slow copy follows it, each step


class PlannerSettings(NetworkSettings):
    """What MADiff and HGCD share. The defaults are MADiff's."""

    seats = ("team",)
    held = ("train_inverse",)  # so that all planners keep the same inverse dynamics
    execution: Literal["centralised", "decentralised"] = "centralised"
    width: Width = 128  # of the U-Net's first level, and of each embedding
    levels: Annotated[tuple[Layers, ...], Field(min_length=2)] = (1, 4, 8)  # each level's multiple of that width
    blocks: Layers = 2  # residual blocks at a level
    reach: Layers = 2  # rows that a convolution sees to each side
    past: Extra = 20  # observations in the window before the current one
    horizon: Size = 3  # and after it
    predict: Literal["noise", "clean"] = "noise"
    change: Positive = 0.4  # for "clean": the usual size of a feature's change, in standard deviations
    denoising_steps: Size = 200
    sampling_steps: Size = 15  # of those, visited by DDIM
    temperature: Weight = 0.5  # the size of the noise that sampling starts from
    condition_dropout: Share = 0.25
    guidance: Weight = 1.2  # ω in HGCD's Eq 1
    discount: Annotated[float, Field(gt=0, le=1)] = 0.99
    return_scale: Positive = 20  # the condition is the discounted return over this
    target_return: float = 1.0  # the condition at an episode's start
    inverse_width: Width = 256
    train_inverse: Training = Training()  # the inverse dynamics; `train` is the planner's

    @model_validator(mode="after")
    def parts_fit(self) -> PlannerSettings:
        window, halved = self.past + 1 + self.horizon, 2 ** (len(self.levels) - 1)
        if window % halved:
            raise ValueError(f"past + 1 + horizon is {window}, and these levels need a multiple of {halved}")
        if self.sampling_steps > self.denoising_steps:
            raise ValueError("sampling_steps cannot exceed denoising_steps")
        return self


class Launch(Checked):
    """How to run StarCraft II."""

    python: str = "python3.10"  # an interpreter that has smacv2
    deadline: Positive = 180  # seconds allowed for one start or step


class ExpertSettings(Checked):
    """What every way of making experts has."""

    seed: Whole = 0
    checkpoints: Checkpoints = 12  # candidates for the three rungs of the ladder
    ranking_episodes: Rows = 300  # in each of the four matches that rank a checkpoint
