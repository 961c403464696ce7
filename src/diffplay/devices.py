"""Where networks run, and in what precision."""

import torch

from diffplay.errors import UserError


def resolve_device(asked: str) -> str:
    if asked == "cuda" and not torch.cuda.is_available():
        raise UserError("device: cuda was asked for, and torch finds no GPU")
    return "cuda" if asked != "cpu" and torch.cuda.is_available() else "cpu"


def mixed_precision(precision: str, device: str) -> torch.autocast:
    """Bfloat16 products are several times faster where they are native, and slower where they are emulated."""
    kind = torch.device(device).type
    if kind == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(torch.cpu.get_capabilities().get(flag) for flag in ("avx512_bf16", "amx_bf16"))
    return torch.autocast(kind, torch.bfloat16, enabled=precision == "auto" and native)
