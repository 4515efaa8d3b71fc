"""Noticing that an answer calls a reference implementation.

While an answer runs, each such function has its code swapped for a guard's. The function itself
stays the same object, so aliases make no difference, and the student's code runs at full speed.
"""

import inspect
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from itertools import chain
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

LIBRARIES = ("cky_course.", "nltk.")
CALLER = "cky_course.grading.calling"  # calls the answer, which may be a reference's alias
CACHED = type(cache(len))  # what `@cache` turns a function into
# Code fits a function only if it has as many free variables, and is as much of a generator.
STAND_IN = """
def enclosing({free}):
    def stand_in(*arguments, **options):
        if False: [{free}]
        guard = "GUARD"
        return ({delegate} guard(*arguments, **options))
"""


class Guard(NamedTuple):
    function: Any
    own_code: CodeType
    code: CodeType
    forget: Callable[[], None]  # its cached results, which would be given without running any code


class Watch:
    """In a `with` block, a call to a reference raises an error, and is remembered in `called`."""

    def __init__(self, references: Sequence[str]) -> None:
        """`references` are the dotted names of packages, modules, classes or functions."""
        self._packages = tuple({name.partition(".")[0] for name in references})
        self._prefixes = tuple(f"{name}." for name in references)
        self._homes = {name.rsplit(".", up)[0] for name in references for up in (1, 2)}
        self._guards: dict[ModuleType, list[Guard]] = {}

    def __enter__(self) -> "Watch":
        self.called, self._thread = "", threading.get_ident()
        for name, module in sys.modules.copy().items():
            if name.startswith(self._packages) and module and self._has_references(name):
                self._guard(module)
        sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *_: object) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        for guard in chain.from_iterable(self._guards.values()):
            guard.function.__code__ = guard.own_code

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        """Python's hook for imports: an answer may be the first to load a reference's module."""
        spec = PathFinder.find_spec(name, path) if self._has_references(name) else None
        if spec and (loader := spec.loader):

            def load_and_guard(module: ModuleType) -> None:
                del loader.exec_module  # the class's own method shows again
                loader.exec_module(module)
                self._guard(module)

            loader.exec_module = load_and_guard  # type: ignore[method-assign]
        return spec

    def _has_references(self, module: str) -> bool:
        return module in self._homes or f"{module}.".startswith(self._prefixes)

    def _guard(self, module: ModuleType) -> None:
        if module not in self._guards:
            functions = _functions_in(module, module.__name__)
            listed = [(name, f) for name, f in functions if f"{name}.".startswith(self._prefixes)]
            self._guards[module] = [self._guard_for(*pair) for pair in listed]
        for guard in self._guards[module]:
            guard.function.__code__ = guard.code
            guard.forget()

    def _guard_for(self, name: str, value: Any) -> Guard:
        function: Any = value.__wrapped__ if isinstance(value, CACHED) else value
        original = _copy(function)

        def guard(*arguments: Any, **options: Any) -> Any:
            if self._is_answers(sys._getframe(2).f_globals.get("__name__", "")):
                self.called = name  # remembered, in case the student catches the error
                raise RuntimeError(f"{name} is a reference implementation")
            return original(*arguments, **options)

        is_generator = inspect.isgeneratorfunction(function)
        code = _stand_in(len(function.__code__.co_freevars), is_generator)
        code = code.replace(co_consts=tuple(guard if x == "GUARD" else x for x in code.co_consts))
        return Guard(function, function.__code__, code, getattr(value, "cache_clear", lambda: None))

    def _is_answers(self, caller: str) -> bool:
        """What an allowed function calls in its turn, or a widget's thread, is not its doing."""
        is_here = threading.get_ident() == self._thread
        is_library = caller.startswith(LIBRARIES) and caller != CALLER
        return caller == "__main__" or (is_here and not is_library)


watch_over = cache(Watch)  # finding and copying hundreds of functions is too slow for every call


def _functions_in(owner: ModuleType | type, module: str) -> Iterator[tuple[str, Any]]:
    """The functions and methods that a module defines, by their dotted names."""
    prefix = f"{module}.{owner.__name__}" if isinstance(owner, type) else module
    for key, value in list(vars(owner).items()):
        value = value.__func__ if isinstance(value, classmethod | staticmethod) else value
        if isinstance(value, FunctionType | CACHED) and value.__module__ == module:
            yield f"{prefix}.{key}", value
        elif isinstance(value, type) and value.__module__ == module == prefix:
            yield from _functions_in(value, module)


@cache
def _stand_in(free_variables: int, is_generator: bool) -> CodeType:
    free = ", ".join(f"free_{number}" for number in range(free_variables))
    source = STAND_IN.format(free=free, delegate="yield from" if is_generator else "")
    code = compile(source, "<guard>", "exec")
    while inner := [x for x in code.co_consts if isinstance(x, CodeType)]:
        code = inner[0]
    return code


def _copy(f: FunctionType) -> FunctionType:
    copy = FunctionType(f.__code__, f.__globals__, f.__name__, f.__defaults__, f.__closure__)
    copy.__kwdefaults__ = f.__kwdefaults__
    return copy
