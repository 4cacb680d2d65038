"""What the book calls each measure of a twister."""

# Each measure's name in a figure or table. The arrow points to the better end, if there is one.
NAMES = {
    "reference_perplexity": "Ref. perplexity ↓",
    **{f"bleu_{order}": f"BLEU-{order} ↑" for order in (1, 2, 3, 4)},
    **{f"rouge_{kind}": f"ROUGE-{kind.upper()} ↑" for kind in "12l"},
    "words": "Words",
    "bertscore_precision": "BERTScore P ↑",
    "bertscore_recall": "BERTScore R ↑",
    "bertscore_f1": "BERTScore F1 ↑",
    "ipo": "Init-PO ↓",
    "po": "PO ↓",
    "iped": "iPED ↓",
    "oped": "oPED ↓",
    "dale_chall": "Dale-Chall",
    "flesch_kincaid_grade": "Flesch-Kincaid",
    "gunning_fog": "Gunning fog",
    "ari": "ARI",
    "twist": "twist ↑",
    "relevance": "Relevance ↑",
    "identified": "Input identified ↑",
    "perplexity": "Perplexity",
    "has_clause": "Has a clause ↑",
    "repeated_words": "Repeated words",
    "repeated_trigrams": "Repeated trigrams",
    "input_overlap": "Overlap with input",
    "stopped": "Stops by itself ↑",
    "empty": "Empty ↓",
}


def name(measure: str) -> str:
    """A measure's name for prose."""
    shown = NAMES.get(measure, measure).rstrip(" ↑↓")
    return measure.replace("_", " ") if measure.endswith(("relevance", "perplexity")) else shown
