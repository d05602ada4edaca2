"""The papers' figures, in percent."""

# Thorne and Vlachos (2021): SARI's keep, delete, add and final, by masker and its evidence.
# The corrector was trained on the same masker's masks.
TABLE_4 = {
    "lime-gold": (63.0, 58.2, 8.8, 43.3),
    "neutrality-gold": (65.2, 55.9, 12.8, 44.7),
    "lime-retrieved": (59.4, 52.6, 9.0, 41.2),
    "neutrality-retrieved": (62.8, 53.5, 10.7, 42.6),
    "heuristic-retrieved": (65.1, 57.4, 4.1, 42.2),
    "masked-lm-retrieved": (53.8, 50.9, 6.2, 37.0),
    "random-retrieved": (61.9, 47.5, 8.7, 39.0),
}
# The corrector was trained on random masks.
TABLE_5 = {
    "lime-gold": (61.8, 62.2, 10.2, 44.7),
    "neutrality-gold": (64.0, 57.0, 11.4, 44.1),
    "lime-retrieved": (61.1, 54.3, 19.4, 41.9),
    "neutrality-retrieved": (61.8, 59.0, 14.4, 45.2),
    "heuristic-retrieved": (65.2, 62.7, 15.5, 47.8),
    "masked-lm-retrieved": (56.1, 52.9, 7.8, 38.9),
}
# The pointer network.
TABLE_6 = {
    "neutrality-gold": (45.2, 56.9, 3.9, 35.3),
    "neutrality-retrieved": (34.5, 48.1, 1.7, 28.1),
}
# BERT as the corrector.
TABLE_7 = {
    "masked-lm-retrieved": (36.0, 47.2, 1.9, 28.9),
    "heuristic-retrieved": (62.9, 65.1, 3.4, 43.8),
    "neutrality-retrieved": (23.2, 44.6, 0.5, 22.8),
    "lime-retrieved": (36.4, 0.3, 0.1, 12.2),
}

# Jobanputra (2019), by split: claims with a question, and the median number of questions.
CLOZE_TABLE_1 = {"train": (90.73, 3), "paper_dev": (88.75, 3), "paper_test": (88.63, 3)}
# Recall of supported claims at "3 of 4" and "2 of 3".
CLOZE_THRESHOLDS = (0.75, 0.67)
CLOZE_TABLE_2 = {"train": (81.52, 88.05), "paper_dev": (80.20, 86.7), "paper_test": (80.25, 87.04)}
