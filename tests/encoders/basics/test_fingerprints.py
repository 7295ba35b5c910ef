import importlib
import sys

import pytest

from firstwords.encoders.basics.fingerprints import Fingerprint, is_library


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_library_is_known_by_its_record_wherever_it_is(tmp_path, monkeypatch, is_recorded):
    (tmp_path / "aside.py").write_text("")
    record = tmp_path / "aside-1.0.dist-info/RECORD"
    record.parent.mkdir()
    record.write_text("aside.py,,\n" if is_recorded else "other.py,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("aside")
    assert is_library("aside") == is_recorded
    del sys.modules["aside"]


def test_functions_in_a_set_that_they_use_count_by_their_code():
    def digest(number):
        code = f"def a(): return both, {number}\ndef b(): return both\nboth = {{a, b}}"
        exec(code, made := {})
        found = Fingerprint(made["both"])
        assert found.complete
        return found.digest

    assert digest(1) == digest(1) != digest(2)
