"""Choosing the statements that an answer needs. Nothing is run here.

Running every cell would let a slow experiment, a widget or an `input()` cost marks. So the notebook
is cut into top-level statements, and a question gets only those that its function depends on.
"""

import ast
import re
import symtable
import threading
from collections.abc import Iterator
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from cky_grader.cells import Cell
from cky_grader.masters import Master, Question

WRAPPERS = re.compile(r"(?m)^%%(?:time|timeit|capture|prun)\b.*|(?<!\S)%time +")
LONGEST_CELL = 1_000_000  # parsing takes far more memory than the text does
ALWAYS = "*"  # what a statement changes if any answer could depend on it
SETTINGS = ("sys.setrecursionlimit(", "random.seed(", "np.random.seed(")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
PARSING = threading.Lock()  # Python 3.11's `ast` keeps its depth in a counter that threads share


class Statement(NamedTuple):
    source: str
    kind: str  # "stub", "definition", "import", "call" or "other"
    binds: set[str]
    changes: set[str]  # in place
    reads: set[str]


class Program(NamedTuple):
    statements: list[Statement]
    errors: list[str]  # one for each cell that is not Python

    def needed_for(self, question: Question) -> list[str]:
        """As in Run All, what stands above the check wins. What is below it only fills gaps."""
        call = re.compile(rf"check\(\s*[\"']{re.escape(question.id)}[\"']")
        checks = [i for i, s in enumerate(self.statements) if call.search(s.source)]
        end = checks[-1] if checks else len(self.statements)
        above = {name for s in self.statements[:end] for name in s.binds}
        usable = self.statements[:end] + [
            s
            for s in self.statements[end:]
            if not s.binds & above and (s.kind == "definition" or not s.changes & above)
        ]
        needed = {ALWAYS, *re.findall(r"\w+", question.answer)}
        while True:
            chosen = [s for s in usable if (s.binds | s.changes) & needed]
            if not (more := {name for s in chosen for name in s.reads} - needed):
                return [s.source for s in chosen]
            needed |= more


def rebuild(cells: list[Cell], master: Master) -> Program:
    """The student's statements, after any of ours that they have deleted or edited."""
    given = [c for c in master.cells if not (c.grading.get("solution") or c.grading.get("grade"))]
    with PARSING:
        ours, theirs = _read(given), _read(cells)
    kept = {s.source for s in theirs.statements}
    statements = [s for s in ours.statements if s.source not in kept] + theirs.statements
    # A blank copy of an answer cell must not undo the answer.
    answered = {name for s in statements if s.kind in ("definition", "other") for name in s.binds}
    statements = [s for s in statements if s.kind != "stub" or not s.binds <= answered]
    return Program(_with_effects(statements), theirs.errors)


def _with_effects(statements: list[Statement]) -> list[Statement]:
    """A bare call may fill a variable: `TABLE.update(...)`, `fill(TABLE)` or `set_up()`."""
    variables = {name for s in statements if s.kind == "other" for name in s.binds}
    effects = {name: s.changes for s in statements if s.kind == "definition" for name in s.binds}
    modules = {name for s in statements if s.kind == "import" for name in s.binds}
    result = []
    for s in statements:
        changes = s.changes - modules  # `cky_course.parseval(...)` does not change `cky_course`
        if s.kind == "definition":  # its body does not run yet, but `@rules.register` does
            changes = set(re.findall(r"(?m)^@(\w+)", s.source)) - modules
        elif re.match(r"\w+\.\w+ = ", s.source):  # such as a new method for `Tree`
            changes = s.changes
        elif s.kind == "call":
            changes |= s.reads & variables
            changes |= {name for called in s.reads for name in effects.get(called, ())} - modules
        result.append(s._replace(changes=changes))
    return result


def _read(cells: list[Cell]) -> Program:
    program = Program([], [])
    for cell in cells:
        if cell.kind == "code":
            try:
                program.statements.extend(list(_statements(cell.source)))
            except Exception as error:  # as in Jupyter, none of such a cell runs
                start = cell.source.strip().partition("\n")[0][:60]  # Jupyter shows no numbers
                cause = f"{type(error).__name__}: {error}".replace("(<unknown>, ", "(")
                program.errors.append(f"The cell that starts `{start}` cannot run: {cause}.")
    return program


def _statements(source: str) -> Iterator[Statement]:
    if len(source) > LONGEST_CELL:
        raise ValueError("it is too long")
    try:
        tree = ast.parse(source)
    except SyntaxError:  # only now, since `%` also starts a continued line of plain Python
        tree = ast.parse(TransformerManager().transform_cell(WRAPPERS.sub("", source)))
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):  # one at a time: most are slow, and few are needed
                node.names = [alias]
                name = alias.asname or alias.name.partition(".")[0]
                name = ALWAYS if getattr(node, "module", "") == "__future__" else name
                yield Statement(ast.unparse(node), "import", {name}, set(), set())
        else:
            yield _statement(node)


def _statement(node: ast.stmt) -> Statement:
    source = ast.unparse(node)
    top = symtable.symtable(source, "cell", "exec")
    own, inner = top.get_symbols(), list(_inner_globals(top))
    binds = {s.get_name() for s in own if s.is_assigned() or s.is_imported()}
    reads = {s.get_name() for s in own + inner if s.is_referenced()}
    changes = {s.get_name() for s in inner if s.is_assigned()} | (set(_changed(node)) & reads)
    kind = "other"
    if isinstance(node, DEFINITIONS):
        body = [ast.unparse(line) for line in node.body[bool(ast.get_docstring(node)) :]]
        kind = "stub" if body == ["raise NotImplementedError()"] else "definition"
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        kind = "call"
        changes |= {ALWAYS} if source.startswith(SETTINGS) else set()
    return Statement(source, kind, binds, changes, reads)


def _inner_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from (symbol for symbol in child.get_symbols() if symbol.is_global())
        yield from _inner_globals(child)


def _changed(statement: ast.stmt) -> Iterator[str]:
    """The `x` of each `x[...] = ...`, `x.y = ...` and bare `x.method(...)`."""
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(value=part, ctx=ast.Store())
                | ast.Attribute(value=part, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(value=part)))
            ):
                yield re.split(r"\W", ast.unparse(part))[0]
