import pytest

from twistlib.complexity.uniformity.writing_prompts import read_writing_prompts
from twistlib.errors import InputError

SOURCE = "[ WP ] You ca n't sleep ( again ) .\n[ eu ] It costs $ 3 [ name ] . ( TT )\n"
TARGET = "`` Go , '' I said . <newline> <newline> She 's gone .\n“ I don ’ t \r know . ”\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "test.wp_source").write_bytes(SOURCE.encode())
    (tmp_path / "test.wp_target").write_bytes(TARGET.encode())
    return tmp_path


@pytest.mark.parametrize("name", ["", "test.wp_source", "test.wp_target"])
def test_tags_marks_and_added_spaces_are_taken_out(folder, name):
    assert read_writing_prompts(folder / name).to_numpy().tolist() == [
        ["You can't sleep (again).", '"Go," I said.\n\nShe\'s gone.'],
        ["It costs $3 [name].", '"I don\'t know."'],
    ]


def test_files_that_do_not_pair_up_are_refused(folder):
    with pytest.raises(InputError, match=r"train\.wp_source: no such file"):
        read_writing_prompts(folder, "train")
    (folder / "test.wp_target").write_text("One story .\n")
    with pytest.raises(InputError, match=r"has 2 lines, but .* has 1"):
        read_writing_prompts(folder)
