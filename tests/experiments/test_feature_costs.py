import pytest

from twistlib import corpora
from twistlib.experiments.feature_costs import OURS, feature_timings, streaming_memory
from twistlib.phonology import norms


@pytest.mark.drift
@pytest.mark.slow
@pytest.mark.needs(*corpora.UCTG, *norms.FILES)
def test_the_tools_read_the_same_texts_and_give_the_recorded_features():
    table = feature_timings.__wrapped__(3, peers=False)
    assert list(table.texts) == [3, 3, 3]
    assert table.features.equals(feature_timings.recorded().features[table.index])
    assert table.features[OURS] == 160


@pytest.mark.slow
@pytest.mark.needs(*corpora.BROWN, *norms.FILES)
def test_memory_is_read_after_each_part():
    assert list(streaming_memory.__wrapped__(510, words=2).texts) == [500, 510]
