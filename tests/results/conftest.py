import pytest


@pytest.fixture(autouse=True)
def usual_settings(monkeypatch):
    for name in "TWISTLIB_TRUST", "TWISTLIB_ANEW":
        monkeypatch.delenv(name, raising=False)
