"""The names of espeak-ng's voices, as `espeak-ng --voices` lists them."""

from functools import cache
from pathlib import Path

import espeakng_loader

_USUAL_PRIORITY = 5  # of a voice for one of its languages; the lowest is chosen


def espeak_voice(name: str) -> str | None:
    """The files of a voice that is named as `language` or `language+variant`, in that form.

    espeak-ng itself takes only some of the names that it lists, and passes over a variant it lacks.
    """
    language, plus, variant = name.partition("+")
    files = [_names_in("lang").get(_key(language))]
    if plus:
        files.append(_names_in("voices/!v").get(_key(variant)))
    return None if None in files else "+".join(map(str, files))


def is_english(voice: str) -> bool:
    """Of a voice as `espeak_voice` gives it."""
    language = voice.partition("+")[0]
    return language.partition("-")[0] == "en"


def _key(name: str) -> str:
    """The list has an underscore for each space."""
    return "_".join(name.lower().split())


@cache
def _names_in(folder: str) -> dict[str, str]:
    """Each voice's file, by its own name and path, its full name and the codes of its languages."""
    root = Path(espeakng_loader.get_data_path()) / folder
    claims = []
    for file in filter(Path.is_file, root.rglob("*")):
        claims.append((0, file.name, file.name))
        claims.append((0, file.relative_to(root).as_posix(), file.name))
        for line in file.read_text("utf-8", errors="replace").splitlines():
            match line.partition("//")[0].split():
                case ["name", *words]:
                    claims.append((1, " ".join(words), file.name))
                case ["language", code] if code != "variant":
                    claims.append((_USUAL_PRIORITY, code, file.name))
                case ["language", code, priority] if priority.isdecimal():
                    claims.append((int(priority), code, file.name))
    return {_key(name): file for _, name, file in sorted(claims, reverse=True)}
