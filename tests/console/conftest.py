import pytest

from mark1.console import fonts, language


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """Each test has its own working folder and state folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mark1.console.control.files.user_state_path", lambda *_, **__: tmp_path / "state")


@pytest.fixture(autouse=True)
def in_english_afterwards():
    yield
    language.use(language.load_language("en"))
    fonts.use_font(None)
