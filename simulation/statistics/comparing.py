"""Hypotheses asked of finished results."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.tables import number
from firstwords.simulation.folders.results import Results, load_results
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.scenario.validation import validate
from firstwords.simulation.statistics.contrast import findings
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.table import table


def compare(results: Results | str | Path, **hypothesis: Any) -> pd.DataFrame:
    """Test a hypothesis, given by the keys of a scenario's. Its rows are marked exploratory.

    `compare(results, compare={"schedule": ["mixed", "blocked"]}, at=240)`
    """
    return table(asked_afterwards(results, **hypothesis))


def asked_afterwards(results: Results | str | Path, **hypothesis: Any) -> list[Finding]:
    opened = results if isinstance(results, Results) else load_results(results)
    asked = validate(Hypothesis, hypothesis, Document("The hypothesis", Path.cwd(), hypothesis))
    return findings(opened, [asked], exploratory=True)


def pairs(texts: list[str], flag: str) -> dict[str, str]:
    """Read `FACTOR=VALUE` arguments."""
    found = {}
    for text in texts:
        factor, equals, value = text.partition("=")
        if not equals or factor.strip() in found:
            raise InputError(f"{flag} {text}: write FACTOR=..., and each factor once.")
        found[factor.strip()] = value.strip()
    return found


def sizes(texts: list[str]) -> dict[str, float]:
    """Read `--effect` arguments. One with no name is under ""."""
    found = {}
    for text in texts:
        name, _, size = map(str.strip, text.rpartition("="))
        if name in found:
            raise InputError(f"--effect {text}: give each hypothesis one effect, as NAME=SIZE.")
        try:
            found[name] = number(size)
        except ValueError:
            raise InputError(f"--effect {text}: give a number, as in 0.03 for 3 points.") from None
    return found


def levels(text: str) -> list[str]:
    """Split `A,B`. A level with a comma is in brackets or quotes: `[2, 5]`, `"a, b"`."""
    found = re.findall(r"""\s*(?:"([^"]*)"|(\[[^]]*]|[^,]+))""", text)
    return [(quoted or plain).strip() for quoted, plain in found]
