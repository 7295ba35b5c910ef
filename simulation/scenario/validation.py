"""Validation of part of a scenario, with messages that name the file, the line and the key."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.faults import MISSING, Keys, fault_text, faults_in
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.scenario.document import Document

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], values: Any, document: Document, keys: Keys = ()) -> Model:
    """`values` are those that the document has at these keys."""
    context = {"folder": document.folder, "paths": document.paths, "excerpts": document.excerpts}
    try:
        return model.model_validate(values, context=context)
    except ValidationError as error:
        faults = faults_in(error, model, values)
    lines = []
    for inner, cause in faults.items():
        at = (*keys, *inner)
        if at == ("corpus", "path") and cause == MISSING:
            cause += prose(" Give it with --corpus PATH.")
        lines.append(fault_text(document.place(at), at, cause))
    raise InputError("\n".join(lines))
