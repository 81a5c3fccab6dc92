"""A hash of an estimator that covers the user's own code, which a pickle holds only by name."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePath
from pickle import PicklingError
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from joblib.hashing import NumpyHasher


class Fingerprint(NumpyHasher):  # type: ignore[misc]
    """joblib's hash, with the user's functions and classes taken by what they hold.

    That is their code, and the defaults, closures and global variables that it reads. Comments and
    line numbers are no part of it.
    """

    def __init__(self, estimator: object) -> None:
        super().__init__()
        self.texts: set[str] = set()
        """The strings in the user's code and objects, among them any names of columns."""
        self.digest = str(self.hash(estimator))

    def save(self, obj: object) -> None:
        try:
            super().save(obj)
        except (TypeError, PicklingError):  # a lock, a file or the like, which no pickle can hold
            super().save(type(obj).__qualname__)

    def reducer_override(self, obj: Any) -> Any:
        content = self._content(obj)
        # As state, the content is saved after the object is remembered, so it may refer back to it.
        return NotImplemented if content is None else (SimpleNamespace, (), {"content": content})

    def _content(self, obj: Any) -> object:
        if isinstance(obj, CodeType):
            self._collect(obj.co_consts)
            # The order of a frozen set differs between processes, and joblib sorts only a set.
            values = [set(one) if isinstance(one, frozenset) else one for one in obj.co_consts]
            return obj.co_code, values, obj.co_names
        if isinstance(obj, ModuleType):
            return obj.__name__
        if isinstance(obj, property):
            return obj.fget
        if isinstance(obj, cached_property):
            return obj.func
        if isinstance(obj, FunctionType):
            return self._function(obj) if _is_users(obj) else None
        if isinstance(obj, type):
            return (obj.__bases__, _members(obj)) if _is_users(obj) else None
        if _is_users(type(obj)):
            self._collect(getattr(obj, "__dict__", {}).values())
            return None
        # Such as a static method, or a function behind a cache.
        return getattr(obj, "__wrapped__", None) if callable(obj) else None

    def _function(self, function: FunctionType) -> object:
        names = sorted(set(_names(function.__code__)))
        read = [function.__globals__[name] for name in names if name in function.__globals__]
        read += [cell.cell_contents for cell in function.__closure__ or ()]
        for module in [value for value in read if isinstance(value, ModuleType)]:
            if not _is_installed(module):
                read += [vars(module)[name] for name in names if name in vars(module)]
        read += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        self._collect(read)
        return function.__code__, read

    def _collect(self, values: Iterable[object]) -> None:
        for value in values:
            items = value if isinstance(value, list | tuple | set | frozenset | dict) else [value]
            self.texts.update(item for item in items if isinstance(item, str))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _members(cls: type) -> dict[str, object]:
    """Without Python's own records, such as the line on which the class starts."""
    return {
        name: member
        for name, member in vars(cls).items()
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
    }


def _is_users(definition: Any) -> bool:
    module = sys.modules.get(definition.__module__)
    return "<" in definition.__qualname__ or module is None or not _is_installed(module)


def _is_installed(module: ModuleType) -> bool:
    package = module.__name__.partition(".")[0]
    if package != "__main__" and package in {*sys.stdlib_module_names, "regretless"}:
        return True
    file = getattr(module, "__file__", None)
    folders = PurePath(file).parts if file else ()
    return "site-packages" in folders or "dist-packages" in folders
