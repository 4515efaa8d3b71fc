"""Notebooks that were answered independently, and disguised copies of them."""

import ast
import copy
import json
import re
import tomllib
from pathlib import Path

from cky_course.grading.cells import Cell
from cky_grader.classroom.grades import grade_for
from cky_grader.classroom.reports.similar import Work, similar_groups
from cky_grader.classroom.runs import Run
from cky_grader.classroom.submissions.files import File
from cky_grader.classroom.submissions.roster import Roster
from cky_grader.classroom.submissions.students import Student
from cky_grader.notebook.solution import load_solutions
from cky_grader.results import Result, WrittenAnswer
from tests.checks.notebooks import ROOT

SOLUTIONS = load_solutions(ROOT / "solutions")
INDEPENDENT = {
    path.stem: tomllib.loads(path.read_text("utf-8"))
    for path in sorted(Path(__file__).with_name("independent").glob("*.toml"))
}
TUNING = {"beginner", "engineer", "iterative", "graduate", "explicit"}  # the rest are held out
TUNING |= {"terse", "linguist", "textbook", "careful", "fluent"}
FILLERS = ("really", "also", "then", "basically", "just", "here", "clearly", "thus")


def published(unit):
    solution = SOLUTIONS[unit]
    cells = [c for c in solution.cells if c.kind == "code" and c.grading.get("solution")]
    prose = {question: model for question, (_, model, _) in solution.written.items()}
    return {"code": "\n".join(cell.source for cell in cells), "prose": prose}


def work(unit, code="", prose=""):
    """`prose` has a text for each question, or is one text for them all."""
    solution = SOLUTIONS[unit]
    cells = [cell for cell in solution.cells if not cell.grading.get("solution")]
    texts = prose if isinstance(prose, dict) else dict.fromkeys(solution.written, prose)
    written = [WrittenAnswer(question, 1, text) for question, text in texts.items()]
    return Work([*cells, Cell("code", code, "", {})], written)


def groups(unit, answers):
    works = {name: work(unit, **answer) for name, answer in answers.items()}
    return similar_groups(works, SOLUTIONS[unit])


def named(unit, answers):
    """Each student who is named, with the source."""
    found = groups(unit, answers)
    return {(match.author, match.source) for group in found for match in group.matches}


def handed_in(folder, unit, answers, given=()):
    """The grades and the roster of a class, from each student's code and prose."""
    grades, roster = [], Roster(folder / "kept")
    for name, (code, prose) in answers.items():
        notebook = {"cells": [*given, {"cell_type": "code", "source": code}]}
        (folder / "1.ipynb").write_text(json.dumps(notebook))
        run = Run(name, "1", Result(unit, written=work(unit, prose=prose).written))
        roster.add(Student(name), {File(folder, "1.ipynb"): run})
        grades.append(grade_for(Student(name), unit, [run], 10))
    return grades, roster


def disguised(unit, code, random, rewrites=0.3):
    """New names, order, comments, docstrings and type hints, and this share of small rewrites."""
    tree = ast.parse(code)
    asked = {name for q in SOLUTIONS[unit].questions for name in re.findall(r"\w+", q.answer)}
    _rename(tree, asked, random)
    tree = Rewriter(random, rewrites).visit(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            docstring = ast.Expr(ast.Constant(f"My own work, version {random.random()}."))
            node.body = [docstring, *node.body[bool(ast.get_docstring(node)) :]]
            for argument in node.args.args:
                argument.annotation = random.choice([None, ast.Name("object")])
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    functions.append(random.choice(functions))
    random.shuffle(functions)
    tree.body = functions + [node for node in tree.body if node not in functions]
    lines = ast.unparse(ast.fix_missing_locations(tree)).replace("    ", "  ").splitlines()
    return "\n".join(line + random.choice(["", "", "\n", "  # next step"]) for line in lines)


def _rename(tree, asked, random):
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name", ast.MatchAs: "name"}
    places = [(node, fields[type(node)]) for node in ast.walk(tree) if type(node) in fields]
    bound = {getattr(n, f) for n, f in places if not isinstance(getattr(n, "ctx", 0), ast.Load)}
    keywords = {node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    old = sorted(bound - asked - keywords - {None})
    new = {name: f"v{n}" for name, n in zip(old, random.sample(range(9999), len(old)))}
    for node, field in places:
        setattr(node, field, new.get(getattr(node, field), getattr(node, field)))


class Rewriter(ast.NodeTransformer):
    def __init__(self, random, share):
        self.random, self.share = random, share

    def visit(self, node):
        node = self.generic_visit(node)
        return _rewritten(node) if self.random.random() < self.share else node


def _rewritten(node):
    match node:
        case ast.AugAssign(target, operator, value):
            return ast.Assign([target], ast.BinOp(copy.deepcopy(target), operator, value))
        case ast.If(test, body, [_, *_] as other) | ast.IfExp(test, body, other):
            return type(node)(ast.UnaryOp(ast.Not(), test), other, body)
        case ast.Compare(left, [ast.Eq() | ast.NotEq()] as operators, [right]):
            return ast.Compare(right, operators, [left])
        case ast.Return(ast.Call() | ast.BinOp() | ast.ListComp() | ast.DictComp() as value):
            return [ast.Assign([ast.Name("outcome")], value), ast.Return(ast.Name("outcome"))]
        case ast.List([], ast.Load()):
            return ast.Call(ast.Name("list"), [], [])
    return node


def reworded(prose, random, share=0.2):
    """The sentences in another order, and this share of the words dropped, replaced or padded."""
    if isinstance(prose, dict):
        return {question: reworded(text, random, share) for question, text in prose.items()}
    sentences = re.split(r"(?<=[.?])\s+", prose)
    random.shuffle(sentences)
    words = []
    for word in " ".join(sentences).split():
        filler = random.choice(FILLERS)
        is_changed = random.random() < share
        words += random.choice([[], [filler], [filler, word]]) if is_changed else [word]
    return " ".join(words)
