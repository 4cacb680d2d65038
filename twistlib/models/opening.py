"""Loading language models and sentence encoders."""

import logging
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from os import PathLike
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, NamedTuple

import torch
import transformers
from safetensors import SafetensorError
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
)
lazy from peft import PeftConfig, PeftModel

from twistlib.errors import InputError
from twistlib.models.tasks import CHECKPOINTS, SETTINGS_FILE, is_finished
from twistlib.results.provenance import stamp

# Flan-T5 unties its head, a checkpoint holds a tied weight once, and two may be saved in a second.
_HARMLESS_WARNINGS = re.compile(
    r"we will NOT tie them|mtime may not be reliable"
    r"|missing keys.*: \[('[\w.]*(lm_head|embed_tokens)\.weight'(, )?)+\]"
)

# A hub name, a folder, a loaded model, or a loaded model with its tokenizer.
ModelSource = str | PathLike[str] | torch.nn.Module | tuple[Any, Any]


class LanguageModel(NamedTuple):
    """A model and its tokenizer."""

    model: Any
    tokenizer: Any


def load(
    source: ModelSource, trust_remote_code: bool = False, dtype: torch.dtype | None = None
) -> LanguageModel:
    """A model with its tokenizer. One loaded by name is shared, and goes to the GPU if any.

    It may be causal, an encoder-decoder, or the folder of a LoRA adapter. A folder is read again
    once it has changed. With no `dtype`, a model on the CPU is read as float32.
    """
    if isinstance(source, tuple):
        return LanguageModel(*source)
    if isinstance(source, torch.nn.Module):
        name = getattr(source, "name_or_path", "")
        if not name:
            raise InputError("this model names no tokenizer; pass model=(model, tokenizer)")
        return LanguageModel(source, _tokenizer(name, trust_remote_code))
    return _load(str(source), trust_remote_code, dtype, stamp(str(source)))


def open_model(
    name: str, dtype: torch.dtype | str = torch.float32, trust_remote_code: bool = False
) -> LanguageModel:
    """A copy of a model for the caller alone, on the CPU. An adapter is merged into its base."""
    with loading(name):
        begun = Path(name, SETTINGS_FILE).is_file() and Path(name, CHECKPOINTS).is_dir()
        if begun and not is_finished(Path(name)):  # any model there may be half saved
            raise InputError(f"the training in {name} is unfinished; run it again to resume it")
        if (Path(name) / "adapter_config.json").is_file():
            return _open_adapter(name, dtype, trust_remote_code)
        config = AutoConfig.from_pretrained(name, trust_remote_code=trust_remote_code)
        auto = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        model = auto.from_pretrained(name, dtype=dtype, trust_remote_code=trust_remote_code)
    return LanguageModel(model, _tokenizer(name, trust_remote_code))


def _open_adapter(folder: str, dtype: torch.dtype | str, trust_remote_code: bool) -> LanguageModel:
    base_name = str(PeftConfig.from_pretrained(folder).base_model_name_or_path)
    base, tokenizer = open_model(base_name, dtype, trust_remote_code)
    model = PeftModel.from_pretrained(base, folder, torch_device="cpu").merge_and_unload()
    model.name_or_path = folder
    if Path(folder, "tokenizer_config.json").is_file():
        tokenizer = _tokenizer(folder, trust_remote_code)
    return LanguageModel(model, tokenizer)


def forget() -> None:
    """Drop the shared models, so that their memory is freed."""
    _load.cache_clear()
    _encoder.cache_clear()
    _shared_tokenizer.cache_clear()


@contextmanager
def quietly() -> Iterator[None]:
    """Read and write weights without progress bars, or warnings that are known to be harmless."""

    def wanted(record: logging.LogRecord) -> bool:
        return not _HARMLESS_WARNINGS.search(record.getMessage())

    modules = ("modeling_utils", "trainer", "trainer_utils")
    loggers = [logging.getLogger(f"transformers.{module}") for module in modules]
    # A hook hides the bars and leaves the user's own setting for them alone.
    users_hook = transformers.logging.set_tqdm_hook(_hidden_bar)
    for logger in loggers:
        logger.addFilter(wanted)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")
            yield
    finally:
        transformers.logging.set_tqdm_hook(users_hook)
        for logger in loggers:
            logger.removeFilter(wanted)


def _hidden_bar(make_bar: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return make_bar(*args, **kwargs | {"disable": True})


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Load quietly, and turn a failure into one clear line."""
    try:
        with quietly():
            yield
    except InputError:
        raise
    except (SafetensorError, UnpicklingError, EOFError) as error:
        raise InputError(f"the weights of the model {name!r} are damaged: {error!s:.80}") from error
    except (OSError, ValueError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and "memory" in str(error):
            raise
        if "trust_remote_code" in str(error):
            raise InputError(
                f"the model {name!r} needs code of its own, which runs only if you ask: "
                "read it, then pass trust_remote_code=True or --trust-remote-code"
            ) from error
        reason = str(error).strip().partition("\n")[0][:200]
        raise InputError(
            f"cannot load the model {name!r} from the hub or a folder: {reason}"
        ) from error


def _tokenizer(name: str, trust_remote_code: bool) -> Any:
    return _shared_tokenizer(name, trust_remote_code, stamp(name))


@lru_cache(maxsize=4)
def _shared_tokenizer(name: str, trust_remote_code: bool, _stamp: object) -> Any:
    with loading(name):
        return AutoTokenizer.from_pretrained(name, trust_remote_code=trust_remote_code)


def _placement() -> tuple[str, torch.dtype | str]:
    return ("cuda", "auto") if torch.cuda.is_available() else ("cpu", torch.float32)


@lru_cache(maxsize=2)
def _load(
    name: str, trust_remote_code: bool, dtype: torch.dtype | None, _stamp: object
) -> LanguageModel:
    device, usual = _placement()
    model, tokenizer = open_model(name, dtype or usual, trust_remote_code)
    return LanguageModel(model.to(device), tokenizer)


def load_encoder(name: str) -> LanguageModel:
    """A sentence encoder with its tokenizer, shared and placed as by `load`."""
    return _encoder(name, stamp(name))


@lru_cache(maxsize=2)
def _encoder(name: str, _stamp: object) -> LanguageModel:
    device, dtype = _placement()
    with loading(name):
        model = AutoModel.from_pretrained(name, dtype=dtype, trust_remote_code=False)
    return LanguageModel(model.to(device), _tokenizer(name, False))
