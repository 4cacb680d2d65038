"""PACD's tests as masks over the vocabulary, for whole batches at once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import LogitsProcessor

from twistlib.decoding.pacd.rules import Rules
from twistlib.errors import InputError
from twistlib.models.tokens import token_words
from twistlib.phonology import PHONEMES, initial_sound, sound_pair
from twistlib.wordlists import offensive_words


class Masks:
    """What the rules say of each token, worked out once for a tokenizer."""

    def __init__(self, tokenizer: Any, rules: Rules, size: int, device: torch.device) -> None:
        self.rules = rules
        self.words = (token_words(tokenizer) + [""] * size)[:size]  # logits may outnumber tokens
        self.ids = defaultdict(list)
        for token, word in enumerate(self.words):
            self.ids[word.lower()].append(token)
        self.function = torch.tensor([self._is_function(word) for word in self.words]).to(device)
        initials = torch.tensor([self._initial(word) for word in self.words], device=device)
        by_sound = [(initials == sound).nonzero()[:, 0] for sound in range(len(PHONEMES))]
        by_sound.append(initials.new_zeros(1))  # so that there is a column, even with no word
        # A row of tokens for each phoneme, filled up with -1.
        self.beginning_with = pad_sequence(by_sound, batch_first=True, padding_value=-1)
        self.blocked_after: dict[str, list[int]] = defaultdict(list)
        for first, _, second in (phrase.partition(" ") for phrase in offensive_words()):
            if second and not rules.allow_offensive:
                self.blocked_after[first] += self.ids[second]

    def _is_function(self, word: str) -> bool:
        return self.rules.is_function_word(word) and not self.rules.is_blocked(word)

    def _initial(self, word: str) -> int:
        """The number of a usable content word's first phoneme; -1 for any other token."""
        rules = self.rules
        if len(word) < rules.min_word_length or not rules.is_word(word) or rules.is_blocked(word):
            return -1
        return PHONEMES.index(sound) if (sound := initial_sound(word)) else -1

    def only(self, allow: Callable[[str], bool]) -> Masks:
        """A copy that is left with the words that `allow` accepts."""
        accepted = [bool(word and allow(word)) for word in self.words]
        kept = torch.tensor(accepted, device=self.function.device)
        masks = copy(self)
        masks.function = self.function & kept
        masks.beginning_with = self.beginning_with.where(kept[self.beginning_with], -1)
        return masks

    def candidates(
        self, scores: torch.Tensor, written: list[list[int]], sounds: Sequence[tuple[str, str]]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The candidate tokens of each row, and a mask of those that may come next.

        The candidates are the function window and the words on the row's sounds: a tenth of the
        vocabulary, and so a tenth of the work. The caller applies `top_k`.
        """
        rows, size = scores.shape
        places = [PHONEMES.index(sound) for pair in sounds for sound in pair]
        content = self.beginning_with.index_select(0, torch.tensor(places).to(scores.device))
        window = min(self.rules.function_window, self.rules.top_k, size)
        best = scores.argmax(1, keepdim=True) if window == 1 else scores.topk(window).indices
        tokens = torch.cat([best, content.view(rows, -1)], 1)
        allowed = tokens >= 0
        tokens.clamp_(min=0)
        limit = self.rules.max_repetition
        used_up = ([token for token in row if row.count(token) >= limit] for row in written)
        allowed &= ~_among(tokens, used_up, size)
        allowed[:, :window] = self.function[best]
        last_words = (self.words[row[-1]].lower() if row else "" for row in written)
        allowed &= ~_among(tokens, (self.blocked_after.get(word, []) for word in last_words), size)
        return tokens, allowed


def _among(tokens: torch.Tensor, lists: Iterable[list[int]], size: int) -> torch.Tensor:
    """Whether each token is in the list for its row."""
    listed = tokens.new_zeros(len(tokens) * size, dtype=torch.bool)
    listed[[row * size + token for row, own in enumerate(lists) for token in own]] = True
    return listed.view(-1, size).gather(1, tokens)


_cached_masks = lru_cache(maxsize=8)(Masks)


def masks_for(tokenizer: Any, rules: Rules, size: int, device: torch.device) -> Masks:
    """The masks for some rules. `allow` is asked anew, since what it reads may have changed."""
    masks = _cached_masks(tokenizer, replace(rules, allow=None), size, device)
    return masks if rules.allow is None else masks.only(rules.allow)


class PACD(LogitsProcessor):
    """PACD for your own call of `model.generate`: greedy, sampled or with beams.

    Pad batches on the left. A row with no word left gets the end-of-text token.

    Args:
        tokenizer: The model's tokenizer.
        sounds: One pair of sounds for all prompts, or a list with a pair for each.
        **rules: Any of the parameters of `Rules`.

    Example:
        >>> from twistlib.models import load
        >>> model, tokenizer = load("openai-community/gpt2")
        >>> inputs = tokenizer("A poem about fun:", return_tensors="pt")
        >>> ids = model.generate(**inputs, logits_processor=[PACD(tokenizer, "F V", max_length=8)])
    """

    def __init__(self, tokenizer: Any, sounds: str | Sequence[Any], **rules: Any) -> None:
        one_pair = isinstance(sounds, str) or all(_is_one_sound(sound) for sound in sounds)
        self.sounds = [sound_pair(pair) for pair in ([sounds] if one_pair else sounds)]
        self.tokenizer, self.rules = tokenizer, Rules(**rules)
        self._prompts, self._length = torch.empty(0, 0), -1
        self._masks: Masks | None = None

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> Any:
        rows, size = scores.shape
        if rows % len(self.sounds):
            raise InputError(f"{len(self.sounds)} pairs of sounds do not fit a batch of {rows}")
        sounds = [pair for pair in self.sounds for _ in range(rows // len(self.sounds))]
        written = self._written(input_ids)
        if self._masks is None or not written[0]:  # once for each call of generate
            self._masks = masks_for(self.tokenizer, self.rules, size, scores.device)
        tokens, passed = self._masks.candidates(scores, written, sounds)
        allowed = torch.zeros_like(scores).scatter_add_(1, tokens, passed.to(scores.dtype)) > 0
        allowed &= scores.isfinite()
        allowed &= scores >= scores.topk(min(self.rules.top_k, size)).values[:, -1:]
        allowed &= len(written[0]) < self.rules.max_length
        masked = scores.masked_fill(~allowed, -torch.inf)
        masked[~allowed.any(1), self.tokenizer.eos_token_id] = 0
        return masked

    def _written(self, input_ids: torch.Tensor) -> list[list[int]]:
        """The tokens after the prompts. Input that does not go on from the last is a new prompt."""
        start = self._prompts.shape[1]
        if input_ids.shape[1] != self._length + 1 or not input_ids[:, :start].equal(self._prompts):
            self._prompts = input_ids.clone()
        self._length = input_ids.shape[1]
        return input_ids[:, self._prompts.shape[1] :].tolist()


def _is_one_sound(item: Any) -> bool:
    """Whether an item is a single sound, such as "CH" or "/t͡ʃ/", and not a pair."""
    if not isinstance(item, str):
        return False
    return item.strip(" /").replace("\N{COMBINING DOUBLE INVERTED BREVE}", "").isalpha()
