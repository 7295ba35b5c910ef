"""Pretrained models, from the Hugging Face Hub or a folder. `key` is the setting that names one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, ValidationInfo

from firstwords.encoders.basics.cache import checksum
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.settings import beside_scenario

_PARTS = (".json", ".safetensors", ".bin")
_ROUNDING = 1e-4  # of the largest value, which summing in another order can change


def _folder_if_there_is_one(model: Any, info: ValidationInfo) -> Any:
    folder = beside_scenario(model, info)
    return str(folder) if isinstance(folder, Path) and folder.is_dir() else model


ModelName = Annotated[str, BeforeValidator(_folder_if_there_is_one)]


@cache
def configuration(model: str, key: str) -> Any:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            f"{key}: a pretrained model needs torch and transformers. In the firstwords folder, "
            "run: pip install '.[pretrained]'"
        )
    from transformers import AutoConfig

    with loading(model, key):
        return AutoConfig.from_pretrained(model, trust_remote_code=False)


def name_of(model: str) -> str:
    """For a note, which holds no path."""
    return Path(model).name if Path(model).is_dir() else model


def weights_of(model: str, key: str) -> list[str]:
    """Changes whenever the model does."""
    if (folder := Path(model)).is_dir():
        return [checksum(x) for x in sorted(folder.iterdir()) if x.suffix in _PARTS]
    from transformers.utils import cached_file

    with loading(model, key):  # a snapshot's folder is named after its commit
        return [model, Path(str(cached_file(model, "config.json"))).parent.name]


def network_of(model: str, key: str, unused: str) -> tuple[Any, bool]:
    """The network, and whether it has even the weights with `unused` in their names."""
    from transformers import AutoModel

    with loading(model, key):
        network, loaded = AutoModel.from_pretrained(model, output_loading_info=True)
    # transformers would fill these at random.
    if missing := sorted(x for x in loaded["missing_keys"] if unused not in x):
        raise InputError(f"{key}: {model} lacks the weights {listing(missing, 3)}.")
    return network.float().eval(), not loaded["missing_keys"]


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Fix what torch and numpy draw at random, and leave their generators as they were."""
    import torch

    numpy_state = np.random.get_state()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002


def refuse_random(compute: Callable[[], np.ndarray], model: str, key: str) -> None:
    """Some models mask or drop at random even when they are not being trained."""
    with seeded(1):
        first = compute()
    with seeded(2):
        second = compute()
    if np.abs(first - second).max() > _ROUNDING * np.abs(first).max():
        raise InputError(
            f"{key}: {model} draws at random, so it gives other features each time for the same "
            "input. Choose another model."
        )


@contextmanager
def loading(model: str, key: str) -> Iterator[None]:
    """One error if the model cannot be had, and no talk of the output layers that go unused."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{key}: {model} cannot be loaded. {cause}") from None
    finally:
        logging.set_verbosity(verbosity)
