"""The papers' claims, each judged by a stated rule on the results that the chapters use."""
