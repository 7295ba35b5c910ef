import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRSTWORDS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def real_data():
    """Find a real corpus by name, or skip: real corpora are not ours to ship."""

    def find(name):
        default = Path(__file__).parents[2] / "shared" / "data"
        path = Path(os.environ.get("FIRSTWORDS_DATA", default)) / name
        if not path.exists():
            pytest.skip(f"needs the real corpus '{name}' in the folder that FIRSTWORDS_DATA names")
        return path

    return find
