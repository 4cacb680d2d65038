from hypothesis import given
from hypothesis import strategies as st

from twistlib import text
from twistlib.complexity import parsing
from twistlib.complexity.parsing import Parse, add_docs

PIECES = ["She", "won’t", "cannot", "$5", "U.S.", "Dr.", "e-mail", "café", "_x_", "(", '"', "😀"]
PIECES += [".", "!", " ", " ", " ", "\n\n", "\t", "\u00a0", "\u00ad", "'s", "\ud800", "мир"]


def parsed(source):
    add_docs([parse := Parse(source)])
    return parse


def test_each_word_has_one_tag_and_one_lemma():
    parse = parsed("She won’t pay $5 for e-mail.\n\nHe cannot")
    assert parse.words == ["She", "won't", "pay", "$5", "for", "e", "mail", "He", "cannot"]
    assert parse.tags == ["PRON", "AUX", "VERB", "NUM", "ADP", "NOUN", "NOUN", "PRON", "AUX"]
    assert parse.lemmas == ["she", "will", "pay", "5", "for", "e", "mail", "he", "can"]


@given(st.lists(st.sampled_from(PIECES)).map("".join).filter(text.words))
def test_the_parse_follows_the_library_s_words_and_sentences(source):
    parse = parsed(source)
    assert parse.words == text.words(source)
    assert len(parse.tokens) == len(parse.words)
    assert parse.sentence_numbers[-1] + 1 == len(text.sentences(source))
    numbers = parse.sentence_numbers
    assert all(numbers[token.i] == numbers[token.head.i] for token in parse.doc)


def test_a_sentence_is_one_tree_even_without_its_full_stops():
    assert len(list(parsed("I came home The dog was gone We looked everywhere").doc.sents)) == 1


def test_a_long_text_is_parsed_in_pieces_that_join_up():
    parse = parsed("The old man fed a dog. " * 300)
    assert parse.tags == ["DET", "ADJ", "NOUN", "VERB", "DET", "NOUN"] * 300
    assert [sentence.text for sentence in parse.doc.sents] == parse.sentences


def test_an_endless_sentence_is_cut_between_words():
    parse = parsed("the old man saw a dog and " * 300)
    assert [token.text for token in parse.tokens] == parse.words
    assert len(list(parse.doc.sents)) == 2


def test_a_long_run_of_marks_is_one_token():
    assert len(parsed("Stop " + "!" * 5_000).doc) == 2


def test_spacy_s_vocabulary_does_not_grow_for_ever(monkeypatch):
    assert "zzxqy" in parsed("zzxqy").doc.vocab
    monkeypatch.setattr(parsing, "_MAX_VOCABULARY", 0)
    assert "zzxqy" not in parsed("cat").doc.vocab
