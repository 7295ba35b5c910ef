"""The bundled scenario files, word lists and tables."""

from pathlib import Path

FOLDER = Path(__file__).parent


def bundled() -> dict[str, Path]:
    """Each bundled scenario's file, by name."""
    return {path.stem: path for path in sorted(FOLDER.glob("*.yaml"))}
