"""What student code can and cannot do, in each kind of sandbox that starts on this machine."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest

from cky_course.corpora.cache import data_folder
from cky_course.files import InputError
from cky_grader.run.grade import check_ready, grade_notebook, load_solutions
from cky_grader.sandbox import bubblewrap, jail, limits, users, visible
from cky_grader.sandbox import process as sandbox
from cky_grader.sandbox.process import Confined, check_sandbox
from tests.checks.notebooks import ROOT
from tests.grader.submissions import FULL, NAME, add, edited, first, points, quick_solutions, save

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux"),
]
needs_root = pytest.mark.skipif(not users.is_root(), reason="only root can change user")

# Stands in for Ubuntu 22.04's bubblewrap 0.6.1, which has none of these options.
OLD_BUBBLEWRAP = """
case " $* " in
    *" --help "*) echo "usage: bwrap [OPTIONS...] [--] COMMAND [ARGS...]"; exit ;;
    *" --size "* | *-userns\\ * | *overlay* | *" --argv0 "* | *-bind-fd\\ *) exit 1 ;;
esac
exec {} "$@"
"""
NO_NAMESPACE = "bwrap: No permissions to create new namespace"
NO_LOOPBACK = "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted"
HELPERS = """
import os, sys, time
def fails(action, *arguments):
    try:
        action(*arguments)
    except (OSError, MemoryError):
        return True
    return False
"""


def put_on_path(monkeypatch, folder, script):
    """The script becomes `bwrap`. With none, bubblewrap is not installed."""
    folder.mkdir(exist_ok=True)
    if script:
        (folder / "bwrap").write_text(f"#!/bin/sh\n{script}")
        (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


@pytest.fixture(params=["bubblewrap", "old bubblewrap", "jail"])
def kind(request, tmp_path, monkeypatch):
    if request.param == "jail":
        put_on_path(monkeypatch, tmp_path / "bin", None)
    elif not (real := shutil.which("bwrap")):
        pytest.skip("bubblewrap is not installed")
    elif subprocess.run([real, "--unshare-all", "--ro-bind", "/", "/", "true"]).returncode:
        pytest.skip("bubblewrap does not work here")
    elif request.param == "old bubblewrap":
        put_on_path(monkeypatch, tmp_path / "bin", OLD_BUBBLEWRAP.format(real))
    if request.param == "jail" and not users.is_root():
        pytest.skip("only root can start a jail")
    assert (check_sandbox() is jail.in_jail) == (request.param == "jail")
    return request.param


@contextmanager
def running(code, private=()):
    with closing(Confined(check_sandbox(), list(private), HELPERS + code)) as worker:
        yield worker.process


def output_of(code, private=()):
    with running(code, private) as process:
        output, errors = process.communicate(timeout=60)
    assert not errors
    return output.decode().strip()


def eventually(condition):
    for _ in range(300):
        if condition():
            return True
        time.sleep(0.1)
    return False


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_solution_gets_its_marks(kind, tmp_path):
    solutions = quick_solutions(tmp_path)
    result = grade_notebook(solutions[NAME].path, solutions)
    assert {mark.question: mark.points for mark in result.marks} == FULL


def test_compiled_libraries_load(kind):
    assert output_of("import numpy, sqlite3, ssl; print(numpy.ones(3).sum())") == "3.0"


def test_the_instructors_files_are_out_of_sight_without_being_named(kind, tmp_path, monkeypatch):
    (results := tmp_path / "results.json").write_text("{}")
    results.chmod(0o666)
    monkeypatch.setenv("INSTRUCTOR_NOTE", "private")
    paths = [results, ROOT / ".git", ROOT / "tests", data_folder(), "/etc/passwd"]
    paths += [ROOT / "solutions" / "hidden" / "cky.py", ROOT / "exercises" / "checks" / "cky.py"]
    code = f"""
print([path for path in {list(map(str, paths))} if os.path.exists(path)])
fails(lambda: open({str(results)!r}, "w").write("forged"))
assert "INSTRUCTOR_NOTE" not in os.environ and os.environ["MPLBACKEND"] == "agg"
assert not os.access({limits.__file__!r}, os.W_OK) and not os.access("/", os.W_OK)
assert fails(os.setuid, 0) and fails(os.chroot, ".")
"""
    assert output_of(code) == "[]"
    assert results.read_text() == "{}"


@pytest.mark.parametrize("kind", ["bubblewrap"], indirect=True)
def test_a_private_folder_among_the_libraries_is_hidden_too(kind, tmp_path, monkeypatch):
    (gold := tmp_path / "site-packages" / "data" / "gold.txt").parent.mkdir(parents=True)
    gold.write_text("gold")
    monkeypatch.syspath_prepend(gold.parents[1])
    monkeypatch.setenv("CKY_COURSE_DATA", str(gold.parent))
    assert output_of(f"print(os.listdir({str(gold.parent)!r}))") == "[]"


def test_nothing_runs_if_a_private_file_can_be_read(kind, monkeypatch):
    monkeypatch.setattr(
        visible, "hidden", lambda private, shown, hidden=visible.hidden: hidden([], shown)
    )
    with running("print('ran')", [visible.PACKAGE / "trees"]) as process:
        assert process.communicate() == (b"", b"a private file can be read in the sandbox\n")


def test_there_is_no_network(kind):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"import socket; print(fails(socket.create_connection, {listener.getsockname()}, 1))"
        assert output_of(code) == "True"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_processes_are_limited_even_for_root(kind):
    code = f"""
for started in range({limits.MOST_PROCESSES + 20}):
    if fails(lambda: os.fork() or (time.sleep(60), os._exit(0))):
        break
print(started, flush=True)
"""
    with running(code) as process:
        assert 0 < int(process.stdout.readline()) < limits.MOST_PROCESSES


LINGER = """
if not os.fork():
    fails(os.setsid)
    open("left", "w").close()
    print(os.getcwd(), flush=True)
time.sleep(60)
"""


def test_every_process_and_file_ends_with_the_worker(kind):
    with running(LINGER) as process:
        scratch = process.stdout.readline().decode().strip()
        family = psutil.Process(process.pid).children(recursive=True)
    assert len(family) > 1 and eventually(lambda: all(map(has_ended, family)))
    assert not list(jail.JAILS.glob(f"*{scratch}/left")) if kind == "jail" else scratch == "/tmp"


def test_every_process_ends_with_the_grader(kind):
    grader = f"""
from cky_grader.sandbox.process import Confined, check_sandbox
worker = Confined(check_sandbox(), [], {HELPERS + LINGER!r})
print(worker.process.stdout.readline(), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", grader], cwd=ROOT, **pipes) as process:
        assert process.stdout.readline()
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert len(family) > 2 and eventually(lambda: all(map(has_ended, family)))


def test_workers_cannot_reach_each_other(kind):
    mine = "open('mine', 'w').close(); print(os.getuid(), os.getcwd(), flush=True); input()"
    with running(mine) as first:
        user, folder = first.stdout.readline().decode().split()
        pids = [os.getpid(), *(p.pid for p in psutil.Process(first.pid).children(recursive=True))]
        code = f"""
assert all(fails(os.kill, pid, 0) for pid in {pids})
assert fails(open, "{folder}/mine") and not os.path.exists("mine")
print(os.getuid())
"""
        other_user = output_of(code)
    assert not users.is_root() or len({"0", user, other_user}) == 3


def test_scratch_space_is_bounded(kind):
    code = """
for name in "abcd":
    open(name, "wb").write(bytes(30_000_000))
    print(name, flush=True)
time.sleep(60)
"""
    with running(code) as process:
        assert process.communicate(timeout=30)[0].split()[:3] == [b"a", b"b", b"c"]


def test_a_memory_hog_fails_alone(kind, monkeypatch):
    monkeypatch.setenv(sandbox.MEMORY_VARIABLE, "100")
    code = "print(fails(bytearray, 2**25), fails(bytearray, 2**27), flush=True); input()"
    with running(code) as process:
        assert process.stdout.readline() == b"False True\n"
        student = psutil.Process(process.pid).children(recursive=True)[-1]
        assert Path(f"/proc/{student.pid}/oom_score_adj").read_text() == "1000\n"
    monkeypatch.setenv(sandbox.MEMORY_VARIABLE, "1 GB")
    with pytest.raises(InputError, match="number of megabytes"):
        output_of("")


@needs_root
def test_root_falls_back_on_the_jail_where_namespaces_are_refused(tmp_path, monkeypatch):
    put_on_path(monkeypatch, tmp_path, f"echo {NO_NAMESPACE} >&2; exit 1")
    assert check_sandbox() is jail.in_jail


@needs_root
def test_a_jail_leaves_originals_alone_and_follows_their_changes(tmp_path):
    library = tmp_path / "library"
    (library / "gold").mkdir(parents=True)
    modes = {"plain": 0o644, "owners": 0o600, "anyones": 0o666, "gold/trees": 0o644}
    for name, mode in modes.items():
        (library / name).touch()
        (library / name).chmod(mode)

    def build():
        root = jail._jail.__wrapped__(tmp_path / "jails", (library,), {library / "gold"})
        return Path(f"{root}{library}")

    inside = build()
    for_others = {path.name: path.stat().st_mode & 0o6 for path in inside.iterdir()}
    assert for_others == dict.fromkeys(["plain", "owners", "anyones"], 0o4)
    assert {name: (library / name).stat().st_mode & 0o777 for name in modes} == modes
    assert build() == inside
    (library / "owners").write_text("new")
    assert (build() / "owners").read_text() == "new"
    assert inside.exists()  # this process may still be using it


@pytest.mark.parametrize(
    "complaint, facts, advice",
    [
        (None, {}, "not installed.*apt install bubblewrap"),
        (
            NO_LOOPBACK,
            {"sys/kernel/apparmor_restrict_unprivileged_userns": "1"},
            "AppArmor.*bwrap-userns-restrict.*RTM_NEWADDR",
        ),
        (NO_NAMESPACE, {"self/status": "Seccomp:\t2"}, "seccomp.*Docker.*--user root"),
        (
            NO_NAMESPACE,
            {"self/status": "Seccomp:\t2", "sys/kernel/apparmor_restrict_unprivileged_userns": "1"},
            "seccomp",
        ),
        (NO_NAMESPACE, {"sys/user/max_user_namespaces": "0"}, "off.*user.max_user_namespaces=1"),
        (NO_NAMESPACE, {"sys/kernel/unprivileged_userns_clone": "0"}, "off.*userns_clone=1"),
        ("bwrap: something new", {}, "code: bubblewrap said: bwrap: something new"),
    ],
)
def test_the_cause_and_the_remedy_are_named(complaint, facts, advice, tmp_path, monkeypatch):
    put_on_path(monkeypatch, tmp_path / "bin", complaint and f"echo {complaint} >&2; exit 1")
    for name, fact in facts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(fact + "\n")
    monkeypatch.setattr(bubblewrap, "PROC", tmp_path)
    monkeypatch.setattr(sandbox, "is_root", lambda: False)
    monkeypatch.setattr(sandbox, "_first_that_works", sandbox._first_that_works.__wrapped__)
    with pytest.raises(InputError, match=f"{advice}.*--no-sandbox"):
        check_sandbox()


def test_with_no_sandbox_nothing_is_graded_unless_that_is_asked_for(tmp_path, monkeypatch):
    solutions = quick_solutions(tmp_path)
    put_on_path(monkeypatch, tmp_path / "bin", "exit 1")
    monkeypatch.setattr(jail, "JAILS", tmp_path / "bin" / "bwrap" / "not a folder")
    with pytest.raises(InputError, match="no sandbox"):
        check_ready(solutions, sandbox=True)
    result = grade_notebook(solutions[NAME].path, solutions)
    assert "no sandbox" in result.problem and not result.marks
    check_ready(solutions, sandbox=False)


def test_a_missing_corpus_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CKY_COURSE_DATA", str(tmp_path))
    with pytest.raises(InputError, match="data fetch.* masc"):
        check_ready(load_solutions(ROOT / "solutions"), sandbox=False)


def test_other_systems_are_sent_to_the_container(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(InputError, match="needs Linux.*container"):
        check_sandbox()


def test_shell_lines_and_pools_work_and_are_confined_too(kind, tmp_path):
    secret = ROOT / "solutions" / "hidden" / "cky.py"
    cells = [
        "!mkdir -p logs && echo hello | sort > logs/said",
        f"read = !cat {secret} /etc/shadow || echo refused",
        "!echo forged > /usr/bin/forged",
        "import multiprocessing\nwith multiprocessing.Pool(2) as pool: two = pool.map(abs, [-2])",
    ]
    true = "open('logs/said').read().strip() == 'hello' and read[-1] == 'refused' and two == [2]"
    nothing_read = "not any('HIDDEN' in line or 'root:' in line for line in read)"
    edits = [*(add("q1", cell) for cell in cells), first(f"assert {true} and {nothing_read}")]
    path = save(edited(*edits), tmp_path / "in" / "a.ipynb")
    assert points(grade_notebook(path, quick_solutions(tmp_path))) == FULL
    assert not Path("/usr/bin/forged").exists() and not list(jail.JAILS.glob("*/usr/bin/forged"))
