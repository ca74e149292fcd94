from contextlib import suppress
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afoot_runtime import urls
from afoot_runtime.errors import AfootError
from afoot_runtime.settings_file import load_settings

WHOLE = """\
cameras:
  hall:
    source: rtsp://user:password@camera.local/stream
notify:
  - https://example.org/hook
data_dir: ./afoot-data
port: 8420
"""


def load(folder, text, encoding="utf-8"):
    (folder / "afoot.yml").write_bytes(text.encode(encoding))
    return load_settings(folder / "afoot.yml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    settings = load(tmp_path, WHOLE.replace("\n", "\r\n\r\n"), encoding)
    assert settings == load(tmp_path, WHOLE)
    assert (settings.host, settings.data_dir) == ("127.0.0.1", tmp_path / "afoot-data")
    assert "password" not in repr(settings)


def test_short_forms(tmp_path):
    settings = load(tmp_path, "cameras:\n  1:\n    source: 0\n    zones:\nnotify: http://a.example/\ndelays:\n")
    assert (settings.cameras["1"].source, settings.notify) == ("0", ("http://a.example/",))


def test_the_environment_wins(tmp_path, monkeypatch):
    monkeypatch.setenv("AFOOT_PORT", "9000")
    assert load(tmp_path, WHOLE).port == 9000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WHOLE.replace("notify", "notfy"), "unknown key 'notfy'; did you mean 'notify'"),
        (WHOLE.replace("source", "Source"), "unknown key 'cameras.hall.Source'; did you mean 'source'"),
        (WHOLE + "notfy:\n", "unknown key 'notfy'"),
        (WHOLE + "port: 1\n", "line 8.*twice"),
        (WHOLE.replace("8420", "99999"), "port must be"),
        (WHOLE.replace("    source", "\tsource"), "line 3"),
        (WHOLE.replace("notify", "    zones: {rest: [[10, 10, 300, 200]]}\nnotify"), "fractions"),
        ("delays: {fall_s: .nan}", "delays.fall_s"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("[" * 9000, "nest"),
        ("#" * 70_000, "at most"),
        ("just words", "key: value"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_is_named_without_quoting_secrets(tmp_path, text, message):
    with pytest.raises(AfootError, match=message) as error:
        load(tmp_path, text)
    assert "password" not in str(error.value)


@given(st.lists(st.sampled_from([*WHOLE.split(), "\n", "  ", "[", "]", "{", "}", "~", "? ", "!!binary ", "\0"])))
def test_any_text_gives_settings_or_a_clear_error(tmp_path_factory, words):
    with suppress(AfootError):
        assert load(tmp_path_factory.getbasetemp(), " ".join(words)).port >= 0


def test_an_at_sign_in_the_query_is_no_login():
    url = "http://camera.local:88/video?user=me@example.org&pass=secret"
    assert (urls.spellings(url), urls.redacted(url)) == ([url], "http://camera.local")


@given(st.text("ab19@:#%?&=!$ é", min_size=1))
def test_a_password_can_be_typed_as_it_is_and_is_never_shown(password):
    url = f"rtsp://admin:{password}@camera.local:554/stream?token=x"
    spellings = [urlsplit(each) for each in urls.spellings(url)]
    assert {each.hostname for each in spellings} == {"camera.local"}
    assert password in [unquote(each.password, errors="replace") for each in spellings]
    assert urls.redacted(url) == "rtsp://camera.local:554"
