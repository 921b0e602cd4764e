import pytest

from core.errors import InputError
from core.routing.normalise import unwrap_slack
from core.routing.router import Router
from core.routing.synonyms import MAX_BYTES, RoutingSettings
from tests.support.readings import flat


@pytest.fixture
def file(tmp_path):
    return tmp_path / "synonyms.toml"


def test_synonyms_apply_as_soon_as_they_are_saved(file):
    router = Router(RoutingSettings(synonyms_file=file))
    file.write_text('"four wheeler" = "car"')
    query = router.read("GCL for Four-Wheeler loans").query
    assert "GCL" in str(query)
    file.write_text('"four wheeler" = "car"\ngcl = "default rate"\n"as discussed" = ""')
    query = router.read("GCL for Four-Wheeler loans as discussed").query
    assert flat(query) == ("default_rate", (), {"purpose": ("car",)}, {})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        (b"gcl = default rate", "line 1"),
        (b"gcl = 3", "gcl"),
        (bytes(range(256)), "not a text file"),
        (b"a = " + b"[" * 5000, "TOML"),
        (b"#" * (MAX_BYTES + 1), "larger than"),
    ],
    ids=["missing", "unquoted", "number", "binary", "nested", "large"],
)
def test_a_bad_file_is_named_with_its_fault(file, content, cause):
    if content:
        file.write_bytes(content)
    with pytest.raises(InputError, match=cause) as error:
        Router(RoutingSettings(synonyms_file=file)).read("default rate")
    assert file.name in str(error.value)


def test_slacks_markup_is_unwrapped_once():
    text = "<@U1|asha> <#C1|risk> <https://a.example|the wiki> “dti” &gt; 5 &amp;lt;"
    assert unwrap_slack(text) == '@asha #risk the wiki "dti" > 5 &lt;'
