"""The grader's end of a worker: starting it, asking it, and replacing it when it dies."""

import json
import threading
from pathlib import Path
from typing import Any

from cky_course.files import InputError
from cky_course.grading.calling import Outcome
from cky_course.grading.cases import Case
from cky_grader.sandbox import WorkerProcess

LONGEST_REPLY = 20_000_000
STATEMENT_SECONDS = 20.0
START_SECONDS = 120
GRACE_SECONDS = 20.0  # the clock is only for code that sleeps, or ignores its CPU limit
DIED = Outcome("crashed", "an error that ended Python, or gave back far too much")
STUCK = Outcome("stopped", "")


class Runner:
    def __init__(self, sandbox: bool, private: list[Path], references: list[str]) -> None:
        self.private = private
        self.sandbox = sandbox
        self.settings = {"references": references}
        self.process: Any = None
        self.skipped: set[str] = set()  # statements that hung or killed a worker
        self.errors: dict[str, str] = {}  # by statement

    def load(self, statements: list[str]) -> None:
        """Run the statements in a fresh namespace. One that fails does not stop the others."""
        if self.process is None or self._ask(["reset"], 0).kind != "returned":
            self._start()
        for source in statements:
            if source not in self.skipped:
                outcome = self._ask(["run", source, STATEMENT_SECONDS], STATEMENT_SECONDS)
                if outcome.kind != "returned":
                    self.errors[source] = f"{outcome.kind}: {outcome.value}".rstrip(": ")
                if self.process is None:
                    self.skipped.add(source)
                    return self.load(statements)
        return None

    def call(self, answer: str, case: Case) -> Outcome:
        return self._ask(["call", answer, case.arguments, case.seconds], case.seconds)

    def close(self) -> None:
        if self.process is not None:
            self.worker.close()
            self.process = None

    def _start(self) -> None:
        self.close()
        self.worker = WorkerProcess(self.sandbox, self.private)
        self.process = self.worker.process
        if self._exchange(self.settings, START_SECONDS).kind != "returned":
            self.worker.kill()  # no student code has run, so this must not become a zero
            cause = self.process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(f"the grader could not start Python: {cause}")
        self._exchange(["reset"], START_SECONDS)

    def _ask(self, request: Any, seconds: float) -> Outcome:
        outcome = self._exchange(request, 2 * seconds + GRACE_SECONDS)
        if outcome is DIED or outcome.kind == "stopped" or _is_out_of_memory(outcome):
            self.close()
        return outcome

    def _exchange(self, request: Any, seconds: float) -> Outcome:
        data = json.dumps(request).encode() + b"\n"
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            self.worker.kill()

        (timer := threading.Timer(seconds, give_up)).start()
        try:
            self.process.stdin.write(data)
            self.process.stdin.flush()
            reply = json.loads(self.process.stdout.readline(LONGEST_REPLY))
        except (OSError, ValueError, RecursionError):
            reply = None
        finally:
            timer.cancel()
            timer.join()
        match reply:
            case _ if is_late.is_set():
                return STUCK
            case ["returned" | "mutated" as kind, value]:
                return Outcome(kind, value)
            case ["unanswered" | "crashed" | "stopped" | "delegated" as kind, str(text)]:
                return Outcome(kind, text[:1000].encode(errors="replace").decode())
        return DIED


def _is_out_of_memory(outcome: Outcome) -> bool:
    return outcome.kind == "crashed" and outcome.value.startswith("MemoryError")
