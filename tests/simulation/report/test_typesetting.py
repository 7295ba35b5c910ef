import pytest

from firstwords.simulation.report.typesetting import text_and_code


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("Give it `cues`, or (`attention: random`).", ["cues", "attention: random"]),
        ("Use --set visual.masks=true.", ["--set visual.masks=true"]),
        ("Set corpus.names. It was in the corpus. Then stop.", ["corpus.names"]),
        ("The words `ohana and Hawai`i are a user's.", []),
    ],
)
def test_only_what_is_to_be_typed_is_code(message, code):
    pieces = list(text_and_code(message))
    assert [typed for _, typed in pieces if typed] == code
    whole = "".join(text + typed for text, typed in pieces)
    assert whole == (message.replace("`", "") if code else message)
