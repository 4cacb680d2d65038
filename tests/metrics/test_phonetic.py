from math import isnan

import numpy as np
import pytest

from twistlib.experiments.speed_peers import g2p_and_panphon, peer_libraries
from twistlib.metrics import phonetic
from twistlib.metrics.phonetic import iped, ipo, oped, phonetic_metrics, po


def test_values_worked_out_by_hand():
    # SH IY, S EH L Z, S IY, SH EH L Z. From /ʃ/ to /s/ is 0.75.
    text = "She sells sea shells"
    assert (ipo(text), po(text), iped(text)) == (2 / 4, 6 / 12, (0.75 + 0 + 0.75) / 3)


def test_a_diphthong_is_one_phoneme_but_two_segments():
    assert po("choice choice") == 3 / 6
    assert oped("eye") == peer_libraries()[1].weighted_feature_edit_distance("a", "ɪ")
    assert iped("eye owl") == 0  # both begin with /a/


def test_too_little_text_is_undefined():
    assert all(isnan(metric("… мир")) for metric in (ipo, po, iped, oped))
    assert isnan(iped("fish")) and isnan(oped("a"))


def test_the_metrics_agree_with_g2p_en_and_panphon_called_directly():
    texts = ["Gray geese graze, and joyful churchgoers blorp.", "Our eager owl found eight oysters"]
    for ours, theirs in zip(phonetic_metrics(texts), g2p_and_panphon(texts), strict=True):
        assert tuple(ours) == pytest.approx(theirs)


def test_a_text_scores_the_same_among_others_as_alone(monkeypatch):
    texts = ["", "Oh boy", "мир", "eye", "Blorps sail by", "", "a"]
    alone = [[metric(text) for metric in (ipo, po, iped, oped)] for text in texts]
    np.testing.assert_array_equal(phonetic_metrics(texts), alone)
    monkeypatch.setattr("twistlib.metrics.phonetic.BATCH", 5)
    np.testing.assert_array_equal(phonetic_metrics(texts), alone)
    assert phonetic_metrics([]).shape == (0, 4)


def test_forgetting_the_words_met_changes_no_score(monkeypatch):
    texts = ["Gray geese graze", "Geese sail by"]
    expected = phonetic_metrics(texts)
    monkeypatch.setattr("twistlib.metrics.phonetic._REMEMBERED", 1)
    monkeypatch.setattr("twistlib.metrics.phonetic.BATCH", 5)
    np.testing.assert_array_equal(phonetic_metrics(texts), expected)
    assert set(phonetic._known_codes()) == {"Geese", "sail", "by"}
