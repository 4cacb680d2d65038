"""What is read from a model's config, and what is left alone of the user's settings."""

from types import SimpleNamespace

import pytest
import transformers
from huggingface_hub.utils import are_progress_bars_disabled

from twistlib.models import context_length, quietly


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("gpt2", {"n_positions": 77}),
        ("mpt", {"max_seq_len": 77}),
        ("gemma3", {"text_config": {"max_position_embeddings": 77}}),
        ("bart", {"max_position_embeddings": 77}),
    ],
)
def test_the_context_is_found_wherever_the_config_keeps_it(kind, settings):
    config = transformers.AutoConfig.for_model(kind, **settings)
    assert context_length(SimpleNamespace(config=config)) == 77


@pytest.mark.parametrize("enabled", [False, True])
def test_loading_hides_progress_bars_and_leaves_the_users_setting(enabled, capsys):
    logging = transformers.logging
    switch = {True: logging.enable_progress_bar, False: logging.disable_progress_bar}
    before = logging.is_progress_bar_enabled()
    if enabled and not before:
        enabled = False  # the environment forbids them, so they cannot be turned on
    switch[enabled]()
    try:
        with quietly():
            list(logging.tqdm(range(3)))
        assert logging.is_progress_bar_enabled() == enabled
        assert are_progress_bars_disabled() != enabled
        assert capsys.readouterr().err == ""
    finally:
        switch[before]()
