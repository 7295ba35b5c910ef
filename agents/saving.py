"""A learner's memory as one `.npz` file: JSON and plain arrays, never a pickle."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

import numpy as np
from pydantic import ValidationError

from firstwords.agents.checks import answer_differently, loses_learning
from firstwords.agents.ears.codebooks import Codebooks
from firstwords.agents.ears.ear import Ear
from firstwords.agents.ears.hearing import ear_of, give_ear
from firstwords.agents.ears.word_finder import WordFinder
from firstwords.agents.memories import KINDS
from firstwords.agents.memory import Memory
from firstwords.agents.migration import LostCodebooks, never_saved, with_former_options
from firstwords.agents.plain_data import NotPlain, Reader, Writer
from firstwords.agents.snapshot import Snapshot, restore, snapshot_of, untrained
from firstwords.agents.state import attribute_names, declared_caches
from firstwords.encoders.basics.cache import atomically
from firstwords.encoders.basics.configurable import is_ours
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.parcels import Parcel

FORMAT = 2


def kind_of(kind: type) -> str:
    path = f"{kind.__module__}:{kind.__qualname__}"
    return next((name for name, home in KINDS.items() if home == path), path)


def save_learner(memory: Memory, path: str | Path, *, overwrite: bool = False) -> None:
    """Save everything that the memory needs to be probed or to learn on, or else nothing.

    Loading makes a new memory with the same options and seed, and then sets each saved attribute.

    - Attributes and slots are kept, whatever their names, if they hold numbers, text, arrays,
      lists, sets, dicts, deques, or generators of numpy or `random`. Two names for one object stay
      so.
    - Anything else, such as a function, is left to `__init__` if it is as that made it. If it has
      changed, as a trained torch module has, saving is refused.
    - A class attribute, an outer variable or a default argument that the memory has changed is
      refused. So are an array and a view of it, as two attributes.
    - Names in the class's `caches` are left out. That is refused if a trial shows that the answers
      then change.

    A trial is 90 short utterances of text and frames, and a few questions to the memory. So it
    cannot show a loss that only other input brings out. State that is reached only through another
    function or module is seen by `check_memory`, and not by saving.

    Parameters
    ----------
    memory
        Ours or your own. The file holds only JSON and arrays.
    path
        The `.npz` file to write.
    overwrite
        Whether to replace a file that is there.
    """
    if Path(path).exists() and not overwrite:
        raise InputError(f"{path} exists. Pass overwrite=True to replace it.")
    header, arrays = _written(memory)
    try:
        with atomically(Path(path)) as draft, draft.open("wb") as file:
            _write(file, header, arrays)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def _write(file: IO[bytes], header: dict[str, Any], arrays: list[np.ndarray]) -> None:
    text = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez_compressed(file, *arrays, header=text)


def _written(memory: Memory) -> tuple[dict[str, Any], list[np.ndarray]]:
    options = _options_of(memory)
    snapshot = snapshot_of(memory)
    if not is_ours(type(memory)):
        _refuse_what_would_not_load(memory, snapshot)
    arguments = _arguments_of(memory, snapshot.arrays)
    header = {
        "format": FORMAT,
        "kind": kind_of(type(memory)),
        "options": options,
        "arguments": arguments,
        "seed": int(memory.seed),
        "state": snapshot.state,
        "unchanged": snapshot.unchanged,
    }
    ear = ear_of(memory)
    if not isinstance(ear, LostCodebooks):
        writer = Writer()
        writer.arrays = snapshot.arrays
        header["ear"] = {name: writer.write(part) for name, part in _parts_of(ear).items()}
    return header, snapshot.arrays


def _parts_of(ear: Ear | None) -> dict[str, Any]:
    if isinstance(ear, Codebooks):
        return ear.state()
    if isinstance(ear, WordFinder):
        file = io.BytesIO()  # a segmenter is a saved learner within the other
        _write(file, *_written(ear.segmenter))
        segmenter = np.frombuffer(file.getvalue(), np.uint8)
        return {"segmenter": segmenter, "lags": ear.lags, "heard": ear.heard}
    return {}


def _options_of(memory: Memory) -> dict[str, Any]:
    """As JSON. Those at their defaults are left out, if only that lets it be read back."""
    declared = memory.declared_options()
    for without_defaults in (False, True):
        options = memory.options.model_dump(
            mode="json", include=set(declared.model_fields), exclude_defaults=without_defaults
        )
        with suppress(ValidationError):
            declared.model_validate(options)
            return options
    raise InputError(
        f"{type(memory).__name__} cannot be saved, since its options could not be read back. Use "
        "finite numbers, text, and lists and mappings of those."
    )


def _arguments_of(memory: Memory, arrays: list[np.ndarray]) -> dict[str, Any]:
    """What its own `__init__` was given, as JSON. Any arrays are added to the others."""
    writer = Writer()
    writer.arrays = arrays
    written = {}
    for name, value in memory.options.given().items():
        if name in memory.declared_options().model_fields:
            continue
        try:
            written[name] = writer.write(value.content if isinstance(value, Parcel) else value)
        except NotPlain as error:
            raise InputError(
                f"{type(memory).__name__} cannot be saved, since its argument {name} is a {error}. "
                "Use numbers, text, arrays, lists, sets and dicts, or make it the default."
            ) from None
    return written


def _refuse_what_would_not_load(memory: Memory, snapshot: Snapshot) -> None:
    name = type(memory).__name__
    try:
        fresh = untrained(memory)
        lacking = set(attribute_names(fresh)) - {*snapshot.state, *snapshot.unchanged}
        restore(fresh, snapshot.values())
    except (TypeError, AttributeError) as error:
        raise InputError(
            f"{name} cannot be saved, since it could not be loaded ({error}). That makes a new "
            "one with the same options and seed, and sets each saved attribute."
        ) from None
    if lacking:
        raise InputError(
            f"{name} cannot be saved: it has deleted {listing(sorted(lacking))}, which __init__ "
            "sets. Set that to None instead."
        )
    caches = declared_caches(type(memory))
    if caches and (loses_learning(memory) or answer_differently(memory, fresh)):
        raise InputError(
            f"{name} cannot be saved: it answers differently without its caches "
            f"({listing(sorted(caches))}). Name in `caches` only what it can make again."
        )


def load_learner(
    path: str | Path, kind: type[Memory] | None = None, *, segmenter: type[Memory] | None = None
) -> Memory:
    """The memory that `save_learner` or `learner.save` wrote, with any codebooks or segmenter.

    A file that lacks an attribute that `__init__` sets is refused, so a renamed one cannot load as
    untrained. List any that are set only later in the class's `saved_state`. Files of format 1 have
    no slots, and no attributes that start with `_`. One is refused if a trial shows that its class
    learns in those.

    Parameters
    ----------
    path
        Its `.npz` file.
    kind
        Its class, if that is your own: a file never picks code to run.
    segmenter
        The class of its `words_from`, if that is your own.

    Examples
    --------
    >>> fw.save_learner(fw.Delta(rate=0.5), "delta.npz")
    >>> fw.load_learner("delta.npz").options.rate
    0.5
    """
    header, state = _read(path)
    memory = _memory_of(header, state, kind, path, "kind")
    parts = header.get("ear")
    if parts is None:
        give_ear(memory, None if memory.hears_frames else LostCodebooks())
    elif "segmenter" in parts:
        inner = _read(path, parts["segmenter"].tobytes())
        ear = WordFinder(_memory_of(*inner, segmenter, path, "segmenter"), parts["lags"])
        ear.heard = parts["heard"]
        give_ear(memory, ear)
    elif parts:
        give_ear(memory, Codebooks.from_state(parts))
    return memory


def _memory_of(
    header: dict[str, Any],
    state: dict[str, Any],
    kind: type[Memory] | None,
    path: str | Path,
    keyword: str,
) -> Memory:
    saved = header["kind"]
    if kind is None and saved in KINDS:
        kind = resolve_name(KINDS[saved])
    if kind is None or kind_of(kind).rpartition(":")[2] != saved.rpartition(":")[2]:
        raise InputError(f"{path} holds a {saved}. Pass that class as `{keyword}`.")
    options = with_former_options(saved, header["options"])
    memory = kind.from_options(kind.Options.checked(options, str(path)), header["seed"])
    lacking = set(attribute_names(memory)) - {*state, *header.get("unchanged", ())}
    lacking -= never_saved(memory, header, path)
    if lacking:
        raise InputError(
            f"{path} does not fit {kind.__name__} as it is now: it lacks "
            f"{listing(sorted(lacking))}. Was an attribute renamed since it was saved?"
        )
    return restore(memory, state)


def _read(path: str | Path, within: bytes = b"") -> tuple[dict[str, Any], dict[str, Any]]:
    """The header and each attribute's value, of the file or of a learner that was `within` it."""
    try:
        file = io.BytesIO(within) if within else Path(path).open("rb")  # noqa: SIM115
        with file, np.load(file, allow_pickle=False) as stored:
            header = json.loads(stored["header"].tobytes())
            if header["format"] > FORMAT:
                raise InputError(f"{path} has format {header['format']}. Upgrade firstwords.")
            header["options"] |= _values(header.get("arguments", {}), stored)
            if "ear" in header:
                header["ear"] = _values(header["ear"], stored)
            return header, _values(header["state"], stored)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a whole saved learner ({error}).") from None


def _values(written: dict[str, Any], stored: Any) -> dict[str, Any]:
    reader = Reader(lambda number: stored[f"arr_{number}"])
    return {name: reader.read(value) for name, value in written.items()}
