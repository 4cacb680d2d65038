import bert_score
import pytest

from twistlib.errors import InputError
from twistlib.metrics.bertscore import bertscore
from twistlib.metrics.evaluation import evaluate

pytestmark = pytest.mark.slow

# A pair from bert-score's own tests, with the values that they assert for roberta-large.
BERT_MODEL = "FacebookAI/roberta-large"
TEXT = "28-year-old chef found dead in San Francisco mall"
REFERENCE = "28-Year-Old Chef Found Dead at San Francisco Mall"
KNOWN = [0.984330, 0.982384, 0.983356]


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-5), ("bfloat16", 1e-3)])
def test_the_published_value_is_met_in_a_padded_batch(dtype, tolerance, capfd):
    longer = "Six sleek swans swam swiftly southwards, and seven slow snails slid sadly after them."
    found = bertscore([longer, TEXT, " "], [longer, REFERENCE, "Fish."], BERT_MODEL, dtype)
    assert found.iloc[0].tolist() == pytest.approx([1, 1, 1], abs=1e-5)
    assert found.iloc[1].tolist() == pytest.approx(KNOWN, abs=tolerance)
    assert found.iloc[2].tolist() == [0, 0, 0]
    assert "LOAD REPORT" not in capfd.readouterr().err


def test_a_text_that_is_cut_is_reported(caplog):
    bertscore(["fish " * 600, "Fish."], ["Fish.", "Fish."], BERT_MODEL, "bfloat16")
    assert "1 texts are longer than the 512 tokens" in caplog.text


def test_an_output_of_punctuation_is_empty():
    rows = evaluate(["...", None], ["Red lorry.", "Red lorry."], dtype="bfloat16")
    assert rows.bertscore_f1.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("model", "dtype", "cause"), [("gpt2", "float32", "no layer"), (BERT_MODEL, "int8", "dtype")]
)
def test_unusable_settings_are_refused(model, dtype, cause):
    with pytest.raises(InputError, match=cause):
        bertscore(["a"], ["a"], model, dtype)


@pytest.mark.parametrize(
    ("model", "layers"), [("facebook/bart-base", 6), ("google-t5/t5-small", 6)]
)
def test_an_encoder_decoder_agrees_with_bert_score(model, layers):
    texts, references = [TEXT, "A cat sat on the mat."], [REFERENCE, "Dogs lie on rugs all day."]
    scorer = bert_score.BERTScorer(model_type=model, num_layers=layers)
    scorer._tokenizer.model_max_length = 512  # BART's names no limit, on which bert-score fails
    expected = scorer.score(texts, references)
    found = bertscore(texts, references, model)
    for column, values in zip(found, expected, strict=True):
        assert found[column].tolist() == pytest.approx(values.tolist(), abs=1e-4)
