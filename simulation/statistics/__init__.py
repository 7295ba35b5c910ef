"""Hypotheses: from saved runs to findings, and from findings to words.

A hypothesis goes through these modules in turn. CONTRIBUTING.md has the map.

    conditions    which runs are set against which
    selection     which of their measures and test items
    observations  each run's score
    regression    the estimate, as the kind in kinds/ sets it up
    levels        its tests over replicates, items, words and speakers
    families      Holm's correction
    verdict       the sentence, and the table of what it holds over
"""
