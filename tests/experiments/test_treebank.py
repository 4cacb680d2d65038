from nltk import Tree

from twistlib.experiments.treebank import describe


def test_a_gold_tree_is_read_without_traces_or_function_tags():
    tree = Tree.fromstring(
        """(S (NP-SBJ-1 (PRP We)) (VP (VBD did) (RB n't) (VP (VB try)
              (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB win) (ADVP-TMP (RB again))))))) (. .))"""
    )
    gold = {"NP": 1, "VP": 4, "SBAR": 0, "PP": 0, "ADJP": 0, "ADVP": 1, "height": 7}
    assert describe(tree) == {"text": "We didn't try to win again."} | gold
