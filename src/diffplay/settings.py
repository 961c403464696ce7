"""The settings that several parts share. A method's or an expert's own are the `Settings` class in its module."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from diffplay.errors import UserError, require_known

Count = Annotated[int, Field(gt=0)]
Whole = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Checkpoints = Annotated[int, Field(ge=3)]  # one for each rung of the ladder, at least
Width = Annotated[int, Field(gt=0, multiple_of=32)]  # so that it splits among attention heads and U-Net levels


class Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Schema = TypeVar("Schema", bound=Checked)


def checked(schema: type[Schema], values: Any, where: str = "") -> Schema:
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
        raise UserError(f"{'.'.join(path)}: {fault['msg']}, got {fault['input']!r}") from None


class Training(Checked):
    """One run of the training loop."""

    length: Count = 2000  # how long to train, in `unit`
    unit: Literal["steps", "epochs"] = "steps"  # an epoch is one pass over the transitions
    batch: Count = 256
    lr: Positive = 2e-3  # Adam's learning rate, at its peak
    decay: bool = True  # warm up, then fall to zero along a cosine; false keeps the rate constant


class NetworkSettings(Checked):
    """What every method, and the autoencoder, has."""

    width: Width = 256  # hidden units
    train: Training = Training()
    precision: Literal["auto", "fp32"] = "auto"  # auto multiplies in bfloat16 where the processor does so natively


class ExpertSettings(Checked):
    """What every way of making experts has."""

    seed: Whole = 0
    checkpoints: Checkpoints = 12  # candidates for the three rungs of the ladder
    ranking_episodes: Count = 300  # in each of the four matches that rank a checkpoint
