import pytest


@pytest.fixture
def real(tmp_path, monkeypatch):
    """The VocalTractLab library, in a folder for its files."""
    monkeypatch.chdir(tmp_path)
    return pytest.importorskip("vocaltractlab_cython")
