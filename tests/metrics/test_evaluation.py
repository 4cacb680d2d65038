from math import exp, log, nan

import pandas as pd
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import corpus_bleu

from twistlib.errors import InputError
from twistlib.metrics import overlap
from twistlib.metrics.evaluation import compare, evaluate, faults, repetition, settings, summarise

TEXTS = ["The cat sat on the mat.", "A red lorry went up the road", "six ships"]
REFERENCES = ["the cat sat on a mat", "The red lorry went down the road.", "Six slim ships sail"]


def values(texts, references, measures=None):
    table = summarise({"it": evaluate(texts, references, None)}, measures)
    return table.set_index("measure").value


def test_corpus_bleu_by_hand():
    """Of 15 words 12 match, and 6 of 12 bigrams; the references have 17 words."""
    found = values(TEXTS, REFERENCES, ["bleu_1", "bleu_2"])
    brevity = exp(1 - 17 / 15)
    assert found.tolist() == pytest.approx([brevity * 0.8, brevity * (0.8 * 0.5) ** 0.5])


@pytest.mark.parametrize("order", [1, 2, 3, 4])
def test_corpus_bleu_agrees_with_nltk(order):
    def tokens(text):
        return text.lower().strip(".").split()

    texts, references = TEXTS[:2], REFERENCES[:2]
    expected = corpus_bleu(
        [[tokens(text)] for text in references], list(map(tokens, texts)), [1 / order] * order
    )
    assert values(texts, references, f"bleu_{order}").item() == pytest.approx(expected)


phrases = st.lists(st.sampled_from(["red", "lorry", "yellow"]), min_size=1, max_size=7).map(
    " ".join
)


@given(st.lists(st.tuples(phrases | st.just(""), phrases), min_size=1, max_size=4))
def test_the_counts_give_what_sacrebleu_gives_for_the_whole_corpus(pairs):
    texts, references = map(list, zip(*pairs, strict=True))
    whole = sacrebleu.corpus_bleu(texts, [references], tokenize="none", use_effective_order=True)
    counts = overlap.bleu_counts(texts, references).to_numpy()
    assert overlap.corpus_bleu(counts) == pytest.approx(whole.score / 100)


def test_rouge_by_hand():
    found = values(TEXTS[:1], REFERENCES[:1], ["rouge_1", "rouge_2", "rouge_l"])
    assert found.tolist() == pytest.approx([5 / 6, 3 / 5, 5 / 6])


def test_an_empty_output_is_scored_and_counted():
    rows = evaluate(pd.Series(["red lorry", ""], [7, 3]), ["red lorry"] * 2, None)
    assert rows["empty"].to_dict() == {7: False, 3: True}
    found = summarise({"it": rows}, ["empty", "rouge_l", "bleu_1", "words", "iped"])
    assert found.value[:4].tolist() == pytest.approx([0.5, 0.5, exp(1 - 4 / 2), 1])
    assert found.rows.tolist() == [2, 2, 2, 2, 1]


@pytest.mark.parametrize(
    ("text", "order", "share"),
    [("Red red RED blue", 1, 0.5), ("a b c a b c a", 3, 0.4), ("a b", 3, nan), ("", 1, nan)],
)
def test_repetition(text, order, share):
    assert repetition(text, order) == pytest.approx(share, nan_ok=True)


def test_the_two_perplexities():
    rows = pd.DataFrame(
        {
            "reference_loss": [log(2), 2 * log(32), log(32)],
            "reference_tokens": [1, 2, 1],
            "perplexity": [10, 20, 9000],
        }
    )
    found = summarise({"it": rows}).set_index("measure").value
    assert found.to_dict() == pytest.approx({"reference_perplexity": 16, "perplexity": 20})


def test_a_measure_that_a_system_lacks_is_nan():
    found = summarise({"a": pd.DataFrame({"x": [1, 3]}), "b": pd.DataFrame({"y": [5, 5]})}, "x")
    assert found.value.tolist() == pytest.approx([2, nan], nan_ok=True)


def test_comparisons_are_corrected_together():
    references = [f"the {word} ship sails" for word in "abcdefgh"]
    systems = {
        "good": evaluate(references, references, None),
        "bad": evaluate(["no such boat here"] * 8, references, None),
    }
    found = compare(systems, [("bad", "good")], ["bleu_4", "rouge_l", "words"])
    assert found.difference.tolist() == pytest.approx([-1, -1, 0])
    assert found.p_holm.tolist() == pytest.approx([3 * 2 / 256, 3 * 2 / 256, 1])
    assert found.verdict.tolist() == ["lower", "lower", "unclear"]
    assert compare(systems, []).empty
    with pytest.raises(InputError, match="unknown system 'ugly'"):
        compare(systems, [("good", "ugly")])
    with pytest.raises(InputError, match="unknown measure 'blue'"):
        summarise(systems, ["blue"])


@pytest.mark.parametrize(
    ("references", "cause"), [(["a"], "2 texts, but 1"), (["a", "?"], "reference 2")]
)
def test_unusable_references_are_refused(references, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(["a", "b"], references, None)


def test_the_settings_hold_the_signature_and_the_precision():
    found = settings(dtype="bfloat16")
    assert (
        f"nrefs:1|case:mixed|eff:yes|tok:none|smooth:exp|version:{sacrebleu.__version__}"
        in (found["BLEU"])
    )
    assert "roberta-large in bfloat16" in found["BERTScore"]


def test_a_loop_is_a_pair_of_words_four_times():
    texts = ["Red bus, red bus, red bus, red bus", "Red bus, red bus, red bus.", "Y", ""]
    found = faults(pd.Series(texts, list("abcd")))
    assert found.loops.to_dict() == {"a": True, "b": False, "c": False, "d": False}
    assert found.one_word.tolist() == [False, False, True, True]
    assert found.repeated_trigrams["a"] == pytest.approx(4 / 6)
