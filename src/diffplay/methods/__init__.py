"""Imitation methods. A module here that defines `Settings` and a `Method` subclass is a method of that name."""

from pkgutil import iter_modules

from diffplay.errors import require_known

METHODS = [module.name for module in iter_modules(__path__) if module.name != "base"]


def method_module(name: str) -> str:
    require_known("method", name, METHODS)
    return f"{__name__}.{name}"
