import hashlib
import shutil
import socket
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nltk
import pytest

from cky_course import InputError, load_treebank
from cky_course.corpora import cache
from cky_course.corpora.cache import BUNDLED, CORPORA, Download, downloads

TOY = BUNDLED["toy"]


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A loopback server that offers the toy treebank as mini-test, and an empty data folder."""
    folder = shutil.copytree(TOY, tmp_path / "site" / "mini-test")
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)
    )
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}"
    files = [
        Download(
            f"mini-test/{file.name}",
            hashlib.sha256(file.read_bytes()).hexdigest(),
            f"{site}/mini-test/{file.name}",
        )
        for file in folder.iterdir()
    ]
    monkeypatch.setattr(cache, "downloads", lambda name: files)
    monkeypatch.setenv("CKY_COURSE_DATA", str(tmp_path / "my data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CKY_COURSE_OFFLINE")
    monkeypatch.delenv("CKY_COURSE_MIRROR", raising=False)
    yield folder
    server.shutdown()
    server.server_close()


def test_a_corpus_is_downloaded_once(served):
    assert load_treebank("miniTest").train == load_treebank("toy").train
    shutil.rmtree(served)
    assert load_treebank("mini-test").test == load_treebank("toy").test


def test_a_damaged_copy_is_replaced(served):
    file = cache.fetch("mini-test") / "4.mrg"
    file.write_text("(S")
    assert load_treebank("mini-test").test == load_treebank("toy").test


def test_a_corrupt_download_is_not_kept(served):
    (served / "4.mrg").write_text("(S (N other))")
    with pytest.raises(cache.MissingCorpus, match="wrong checksum"):
        cache.fetch("mini-test")
    assert not list(cache.data_folder().rglob("4.mrg"))


def test_a_download_that_breaks_off_is_not_kept(served, monkeypatch):
    monkeypatch.setattr(
        SimpleHTTPRequestHandler, "copyfile", lambda _, file, out: out.write(file.read(9))
    )
    with pytest.raises(cache.MissingCorpus, match="broke off"):
        cache.fetch("mini-test")
    assert not list(cache.data_folder().glob("*/*"))


def test_downloads_at_the_same_time_leave_one_copy_that_all_can_read(served):
    with ThreadPoolExecutor() as pool:
        (folder,) = set(pool.map(cache.fetch, ["mini-test"] * 3))
    assert not cache.missing_files("mini-test")
    assert [file.stat().st_mode & 0o444 for file in folder.iterdir()] == [0o444] * 4


def test_a_missing_file_names_the_status(served):
    (served / "4.mrg").unlink()
    with pytest.raises(cache.MissingCorpus, match="status 404"):
        cache.fetch("mini-test")


def test_no_network_is_one_message(served, monkeypatch, run):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CKY_COURSE_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        status, out, err = run("data", "fetch", "mini-test")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "is there a network?" in err


def test_every_corpus_is_bundled_or_has_checksums():
    for name in CORPORA:
        assert (name in BUNDLED) != bool(downloads(name))
        assert all(len(file.sha256) == 64 for file in downloads(name))


@pytest.mark.parametrize("place", ["", "mini-test", "miniTest", "parser/miniTest"])
def test_a_path_may_name_the_corpus_or_a_folder_above_it(tmp_path, place):
    shutil.copytree(TOY, tmp_path / "data" / place)
    assert load_treebank("miniTest", tmp_path / "data").test == load_treebank("toy").test


def test_a_licence_holders_wsj_trains_on_sections_02_to_21(tmp_path):
    for section in ["00", "01", "02", "21", "22", "23"]:
        (tmp_path / section).mkdir()
        (tmp_path / section / f"wsj_{section}01.mrg").write_text(f"( (NP (CD {section})) )")
    wsj = load_treebank("wsj-sample", tmp_path)
    sections = [[tree.leaves()[0] for tree in part] for part in (wsj.train, wsj.dev, wsj.test)]
    assert sections == [["02", "21"], ["22"], ["00"]]


def test_the_wsj_sample_is_found_in_nltk_data(tmp_path, monkeypatch):
    monkeypatch.setenv("CKY_COURSE_DATA", str(tmp_path / "empty"))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora" / "treebank.zip", "w") as archive:
        for number in ["0001", "0100"]:
            archive.writestr(f"treebank/combined/wsj_{number}.mrg", f"( (NP (CD {number})) )")
    assert load_treebank("wsj-sample").train[0].leaves() == ["0100"]


def test_a_folder_without_splits_is_refused():
    with pytest.raises(InputError, match="train/ and test/"):
        load_treebank("masc", BUNDLED["sample"] / "train")


@pytest.mark.parametrize(
    ("name", "sizes"), [("masc", (3595, 355)), ("wsj-sample", (1993, 1921)), ("mini-test", (3, 1))]
)
def test_the_real_treebanks_have_their_published_sizes(corpus, name, sizes):
    corpus(name)
    treebank = load_treebank(name, raw=True)
    assert (len(treebank.train), len(treebank.test)) == sizes
