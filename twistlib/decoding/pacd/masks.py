"""PACD's tests as masks over the vocabulary, for whole batches at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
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

    def candidates(
        self, scores: torch.Tensor, written: list[list[int]], sounds: Sequence[tuple[str, str]]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Tokens for each row, and which may follow what it has written, `top_k` aside.

        No other token may. These are a tenth of the vocabulary, and so is the work.
        """
        (rows, size), limit = scores.shape, self.rules.max_repetition
        places = [PHONEMES.index(sound) for pair in sounds for sound in pair]
        content = self.beginning_with.index_select(0, torch.tensor(places).to(scores.device))
        window = min(self.rules.function_window, self.rules.top_k, size)
        best = scores.argmax(1, keepdim=True) if window == 1 else scores.topk(window).indices
        tokens = torch.cat([best, content.view(rows, -1)], 1)
        allowed = tokens >= 0
        tokens.clamp_(min=0)
        allowed &= ~_among(tokens, ([t for t in r if r.count(t) >= limit] for r in written), size)
        allowed[:, :window] = self.function[best]
        last_words = (self.words[row[-1]].lower() if row else "" for row in written)
        allowed &= ~_among(tokens, (self.blocked_after.get(word, []) for word in last_words), size)
        return tokens, allowed


def _among(tokens: torch.Tensor, lists: Iterable[list[int]], size: int) -> torch.Tensor:
    """Whether each token is in the list for its row."""
    listed = tokens.new_zeros(len(tokens) * size, dtype=torch.bool)
    listed[[row * size + token for row, own in enumerate(lists) for token in own]] = True
    return listed.view(-1, size).gather(1, tokens)


masks_for = lru_cache(maxsize=8)(Masks)


class PACD(LogitsProcessor):
    """PACD for your own call of `model.generate`: greedy, sampled or with beams.

    Give one pair of sounds for all prompts, or a list with a pair for each. The other arguments
    are those of `Rules`. Pad batches on the left. A row with no word left is ended.
    """

    def __init__(self, tokenizer: Any, sounds: str | Sequence[Any], **rules: Any) -> None:
        one_pair = isinstance(sounds, str) or all(_is_one_sound(sound) for sound in sounds)
        self.sounds = [sound_pair(pair) for pair in ([sounds] if one_pair else sounds)]
        self.tokenizer, self.rules = tokenizer, Rules(**rules)
        self._prompts, self._length = torch.empty(0, 0), -1

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> Any:
        rows, size = scores.shape
        if rows % len(self.sounds):
            raise InputError(f"{len(self.sounds)} pairs of sounds do not fit a batch of {rows}")
        sounds = [pair for pair in self.sounds for _ in range(rows // len(self.sounds))]
        written = self._written(input_ids)
        masks = masks_for(self.tokenizer, self.rules, size, scores.device)
        tokens, may = masks.candidates(scores, written, sounds)
        allowed = torch.zeros_like(scores).scatter_add_(1, tokens, may.to(scores.dtype)) > 0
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
    return isinstance(item, str) and item.strip(" /").replace("\u0361", "").isalpha()
