import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core.datasets.packs import PackFile, Packs, catalogue
from core.errors import UnavailableError
from core.law.citations import act_codes, pack_of

CONTENT = b"pinned bytes"
FILE = PackFile("loans", "o/r", "abc", "a file.txt", hashlib.sha256(CONTENT).hexdigest(), 12)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.fixture
def packs(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        yield partial(Packs, cache=tmp_path / "cache", mirror=tmp_path / "mirror", origin=origin)
        server.shutdown()


def test_the_mirror_comes_first(packs, tmp_path):
    mirrored = put(tmp_path / "mirror/o/r/a file.txt", CONTENT)
    assert packs(offline=False).fetch_file(FILE) == mirrored


def test_a_download_replaces_a_bad_copy_and_is_not_fetched_again(packs, tmp_path):
    put(tmp_path / "mirror/o/r/a file.txt", b"altered")
    put(tmp_path / "cache/o/r/a file.txt", CONTENT[:4])
    served = put(tmp_path / "site/o/r/abc/a file.txt", CONTENT)
    with pytest.raises(UnavailableError, match=r"checksum.*MUNSHI_OFFLINE"):
        packs(offline=True).fetch_file(FILE)
    assert packs(offline=False).fetch_file(FILE).read_bytes() == CONTENT
    served.unlink()
    assert packs(offline=False).fetch_file(FILE).read_bytes() == CONTENT


def test_a_missing_or_altered_download_is_refused_and_not_kept(packs, tmp_path):
    with pytest.raises(UnavailableError, match="download failed"):
        packs(offline=False).fetch_file(FILE)
    put(tmp_path / "site/o/r/abc/a file.txt", b"altered")
    with pytest.raises(UnavailableError, match="checksum"):
        packs(offline=False).fetch_file(FILE)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_the_catalogue_is_the_public_packs(shared_data):
    sources = json.loads((shared_data / "sources.json").read_text())
    listed = {(file.commit, file.sha256) for file in catalogue()}
    packs = {"loans", "statutes", "cases", "acts", "regulations"}
    assert {(row["commit"], row["sha256"]) for row in sources if row["pack"] in packs} <= listed
    assert listed <= {(row["commit"], row["sha256"]) for row in sources}


def test_non_commercial_files_are_in_the_orders_pack_alone():
    assert {file.pack for file in catalogue() if file.repo.startswith("nyaayaIN")} == {"orders"}


def test_every_act_that_is_offered_has_files():
    offered = {code for code in act_codes() if pack_of(code) == "acts"}
    assert {file.act for file in catalogue() if file.pack == "acts"} == offered
