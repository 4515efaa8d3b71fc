"""Most tests run a small kernel in a process of its own, as a command would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from numba.core.errors import NumbaError

import cky_course
from cky_course.compiled import in_place

COMPILING, NOT_KEPT = "Compiling for this machine", "cannot be kept"
SOURCES = {
    "plain/step.py": "def step(x): return x + 1",
    "inner/twice.py": """
from cky_course.compiled import in_place, share_with_kernels
from plain.step import step
share_with_kernels(step)
@in_place
def twice(x): return step(step(x))
""",
    "outer/kernel.py": """
from cky_course.compiled import compiled
from inner.twice import twice
@compiled
def kernel(x): return twice(x)
""",
}


def run(folder, before="", **variables):
    environment = {name: x for name, x in os.environ.items() if not name.startswith("NUMBA")}
    environment |= {"PYTHONPATH": str(Path(cky_course.__file__).parents[1]), **variables}
    code = f"from outer.kernel import kernel\n{before}\nprint(kernel(40))"
    done = subprocess.run(
        [sys.executable, "-Bc", code], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return int(done.stdout), done.stderr


def write_sources(folder):
    for name, text in SOURCES.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def cold(tmp_path):
    return write_sources(tmp_path)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = write_sources(tmp_path_factory.mktemp("image"))
    answer, messages = run(folder, NUMBA_CPU_NAME="generic")
    assert answer == 42 and messages.count(COMPILING) == 1
    return folder


@pytest.fixture
def warm(image, tmp_path):
    """With new times on its files, as in Binder's image."""
    return shutil.copytree(image, tmp_path / "copy", copy_function=shutil.copy)


def test_kernels_compiled_for_any_processor_are_found_again(warm):
    assert run(warm, NUMBA_CPU_NAME="generic") == (42, "")


def test_a_change_to_a_function_that_is_called_indirectly_is_noticed(warm):
    (warm / "plain/step.py").write_text("def step(x): return x + 2")
    assert run(warm, NUMBA_CPU_NAME="generic")[0] == 44


def test_empty_and_damaged_files_are_mended(warm):
    inner, outer = sorted(warm.rglob("*.nbc"))
    outer.write_bytes(b"")
    data = bytearray(inner.read_bytes())
    data[len(data) // 4] ^= 1
    inner.write_bytes(data)
    answer, messages = run(warm, NUMBA_CPU_NAME="generic")
    assert answer == 42 and COMPILING in messages
    assert inner.read_bytes() != data
    assert run(warm, NUMBA_CPU_NAME="generic") == (42, "")


@pytest.mark.skipif(sys.platform == "win32", reason="the user's cache is not found through HOME")
def test_nowhere_to_write(cold):
    """Files stand where the folders would be made, which stops even root."""
    for name in ("inner/__pycache__", "outer/__pycache__", "home"):
        (cold / name).touch()
    answer, messages = run(cold, HOME=str(cold / "home"), XDG_CACHE_HOME=str(cold / "home"))
    assert answer == 42 and messages.count(NOT_KEPT) == 1


def test_a_full_disk(cold):
    pytest.importorskip("resource", reason="a limit on the size of files stands for the full disk")
    answer, messages = run(cold, "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (99, 99))")
    assert answer == 42 and NOT_KEPT in messages
    assert run(cold)[0] == 42


def test_in_place_really_switches_off_reference_counting():
    with pytest.raises(NumbaError, match="NRT required"):
        in_place(lambda: len([1, 2]))()


def test_the_warm_up_command_finds_every_kernel_that_the_session_compiled():
    command = [sys.executable, "-m", "cky_course.warm_up"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and COMPILING not in done.stderr, done.stderr
