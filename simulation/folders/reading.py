"""Reading a folder's record, in whichever format it was written."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from firstwords.encoders.basics.errors import Damaged, InputError
from firstwords.simulation.folders.record import KINDS, Record
from firstwords.simulation.migration.records import migrated

R = TypeVar("R", bound=Record)


def kind_of(folder: Path) -> type[Record] | None:
    return next((kind for kind in KINDS if (folder / kind.FILE).is_file()), None)


def read_record(folder: Path, kind: type[R], name: str = "") -> R:
    path = folder / (name or kind.FILE)
    if not path.is_file():
        other = kind_of(folder)
        if other and other is not kind:
            raise InputError(
                f"{folder} holds the results of `firstwords {other.COMMAND}`, and not of "
                f"`firstwords {kind.COMMAND}`."
            )
        raise Damaged(f"{folder} is not a results folder: it has no {path.name}.")
    try:
        written = json.loads(path.read_bytes())
        version = int(written["format"])
        if version <= kind.FORMAT:
            return kind.model_validate(migrated(written, kind, folder))
    except ValidationError as error:
        raise Damaged.file(path, "at " + ".".join(map(str, error.errors()[0]["loc"]))) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Damaged.file(path, error) from None
    raise InputError(f"{path} has format {version}. Upgrade firstwords to open it.")
