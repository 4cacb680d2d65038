"""g2p-en's neural model, for words that no dictionary holds.

Importing g2p-en takes a second and tries to download NLTK data, so only its weights are read: an
encoder and a decoder of one gated recurrent unit each. The tests compare this with `G2p.predict`.
"""

from collections.abc import Iterable
from functools import cache
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from twistlib.phonology.inventory import CONSONANTS, VOWELS
from twistlib.wordlists import packaged_file

_MAX_PHONEMES = 20  # the most that the model says for a word
_MAX_LETTERS = 18  # so a longer word is guessed in pieces
_BATCH = 512  # pieces that are guessed together
_REMEMBERED = 200_000

# The model's two alphabets: its special tokens, then the symbols in alphabetical order.
_LETTERS = ("<pad>", "<unk>", "</s>", *ascii_lowercase)
_SOUNDS = sorted([*CONSONANTS, "UW", *(vowel + stress for vowel in VOWELS for stress in "012")])
_SYMBOLS = ("<pad>", "<unk>", "<s>", "</s>", *_SOUNDS)
_START, _END = _SYMBOLS.index("<s>"), _SYMBOLS.index("</s>")
_TOKENS = {letter: token for token, letter in enumerate(_LETTERS)} | {" ": _LETTERS.index("</s>")}

_guesses: dict[str, list[str]] = {}


class _Unit(NamedTuple):
    """A gated recurrent unit, with what each token gives its three gates worked out in advance."""

    from_token: np.ndarray  # by gate, then by token
    weights: np.ndarray
    bias: np.ndarray

    def advance(self, states: np.ndarray, tokens: Any) -> np.ndarray:
        """The state of each row after its token."""
        gates, new = states @ self.weights, self.from_token.take(tokens, 1)
        gates += self.bias
        sigmoids, fresh = gates[:2], gates[2]  # all is done in place, which halves the time
        sigmoids += new[:2]
        np.exp(np.negative(sigmoids, sigmoids), sigmoids)
        sigmoids += 1  # each is now 1 over its gate: the reset gate, then the update gate
        fresh /= sigmoids[0]
        fresh += new[2]
        np.tanh(fresh, fresh)
        return fresh + (states - fresh) / sigmoids[1]


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(packaged_file("g2p-en", "g2p_en/checkpoint20.npz")) as arrays:
        return dict(arrays)


@cache
def _unit(name: str) -> _Unit:
    own = {key.removeprefix(f"{name}_"): array for key, array in _weights().items()}
    parts = own["emb"] @ own["w_ih"].T + own["b_ih"], own["w_hh"].T, own["b_hh"][None]
    return _Unit(*(np.stack(np.hsplit(part, 3)) for part in parts))


def guess(letters: str) -> list[str]:
    """Likely phonemes, with stress digits, for a run of the letters a to z."""
    pieces = _pieces(letters)
    return [sound for piece in pieces for sound in _guesses.get(piece) or _predict([piece])[0]]


def guess_ahead(runs: Iterable[str]) -> None:
    """Guess many runs of letters together, which is far faster, and keep the answers."""
    if len(_guesses) > _REMEMBERED:
        _guesses.clear()
    pieces = sorted({piece for run in runs for piece in _pieces(run) if piece not in _guesses})
    for start in range(0, len(pieces), _BATCH):
        batch = pieces[start : start + _BATCH]
        _guesses.update(zip(batch, _predict(batch), strict=True))


def _pieces(letters: str) -> list[str]:
    return [letters[start : start + _MAX_LETTERS] for start in range(0, len(letters), _MAX_LETTERS)]


def _encode(pieces: list[str]) -> np.ndarray:
    """The encoder's state after each piece. A beginning that pieces share is read once."""
    encoder, closed = _unit("enc"), [f"{piece} " for piece in pieces]
    rows, states = {"": 0}, np.zeros((1, encoder.weights.shape[1]), np.float32)
    final: dict[str, np.ndarray] = {}
    for length in range(1, max(map(len, closed)) + 1):
        starts = dict.fromkeys(piece[:length] for piece in closed if len(piece) >= length)
        earlier = states[[rows[start[:-1]] for start in starts]]
        states = encoder.advance(earlier, [_TOKENS[start[-1]] for start in starts])
        rows = {start: row for row, start in enumerate(starts)}
        final |= {start: states[row] for start, row in rows.items() if start[-1] == " "}
    return np.array([final[piece] for piece in closed])


def _predict(pieces: list[str]) -> list[list[str]]:
    decoder, weights = _unit("dec"), _weights()
    states, rows, tokens = _encode(pieces), np.arange(len(pieces)), np.full(len(pieces), _START)
    said = np.full((len(pieces), _MAX_PHONEMES), _END)
    for place in range(_MAX_PHONEMES):
        states = decoder.advance(states, tokens)
        said[rows, place] = tokens = (states @ weights["fc_w"].T + weights["fc_b"]).argmax(1)
        if not (going := tokens != _END).any():
            break
        states, rows, tokens = states[going], rows[going], tokens[going]
    return [[_SYMBOLS[token] for token in row if token > _END] for row in said.tolist()]
