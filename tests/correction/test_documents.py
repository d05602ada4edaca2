import json

import pytest
from helpers.commands import fec
from hypothesis import given
from hypothesis import strategies as st

from fec_ray import Correction, Edit, InputError, Passage
from fec_ray.documents.correction import correct_document
from fec_ray.records import Status
from fec_ray.text.edits import apply_edits

SOURCE = (
    "Pierre Curie was a French physicist. He was born in Paris. "
    "Marie Curie was a physicist and chemist. She was born in Warsaw. She won two Nobel Prizes."
)
ANSWER = """# Marie Curie\r
\r
**Marie Curie** was a [physicist](https://example.org/a_(b)). She was born\r
in *Paris*.  Was she born in Rome?\r
\r
- She won five Nobel Prizes [1].\r
\r
```\r
Marie Curie was born in Paris.\r
```\r
"""
FIXED = ANSWER.replace("*Paris*", "*Warsaw*").replace("five", "two")


def replacing(old, new, asked=None):
    def correct(claims):
        if asked is not None:
            asked.extend(" ".join(claim.text.split()) for claim in claims)
        starts = [claim.text.find(old) for claim in claims]
        return [
            Correction(claim, Status.CORRECTED, (Edit(start, start + len(old), new),))
            if start >= 0
            else Correction(claim, Status.SUPPORTED)
            for claim, start in zip(claims, starts, strict=True)
        ]

    return correct


def test_sentences_are_read_without_markup_and_with_names_for_pronouns():
    asked = []
    correct_document(ANSWER, [Passage(SOURCE)], replacing("nothing", "", asked))
    assert asked == [
        "Marie Curie was a physicist.",
        "Marie Curie was born in Paris.",
        "Marie Curie won five Nobel Prizes.",
    ]


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("> Ada is a **painter**.", "a painter", "an author", "> Ada is an **author**."),
        (
            "> Ada met Charles\n> Dickens.",
            "Charles Dickens",
            "Mary Somerville",
            "> Ada met Mary\n> Somerville.",
        ),
        ("• Ada is old\n• Bo is **not** old", "not ", "", "• Ada is old\n• Bo is old"),
        ("> Mars is not\n> a planet.", "not ", "", "> Mars is\n> a planet."),
        ("So **Mars is not** a planet.", "not ", "", "So **Mars is** a planet."),
        ("Ada was born in\n1931. Bo is old, 2*3.", "2*3", "6", "Ada was born in\n1931. Bo is old, 6."),
        ("Bo is old. Ada was born in\n1931. \n", "1931", "1815", "Bo is old. Ada was born in\n1815. \n"),
        ("\tAda is tall.", "tall", "short", "\tAda is short."),
        ("Ada saw [Paris].\n\n[Paris]: https://example.org", "Paris", "Rome", None),
        ("Write to bo@paris.org now.", "paris", "rome", None),
        ("Ada wrote `print(1)`.", "1", "2", None),
        ("Ada is tall.", "tall", "<b>short", None),
        (
            "---\ntitle: Ada is tall\n---\nAda is tall.",
            "tall",
            "short",
            "---\ntitle: Ada is tall\n---\nAda is short.",
        ),
    ],
)
def test_an_edit_goes_around_markup_or_is_not_made(text, old, new, expected):
    document = correct_document(text, [], replacing(old, new))
    assert document.correction == (expected or text)
    assert (document.sentences[-1].status == "corrected") == bool(expected)


@pytest.mark.parametrize(
    "before",
    [
        "## Early Life\n\n",
        "Born in Warsaw, she moved. ",
        "Critics admire her. ",
        "The prize was given to Sweden. ",
    ],
)
def test_a_pronoun_keeps_its_subject_past_other_capitals(before):
    asked = []
    correct_document(f"Marie Curie was a Polish chemist.\n\n{before}She died.", [], replacing("?", "", asked))
    assert asked[-1] == "Marie Curie died."


def test_a_sentence_that_is_true_of_another_name_is_left_for_review():
    text = "Marie Curie married Pierre Curie. He died in 1906."
    correct = replacing("1906", "1934")

    def knows_both(claims):
        return [Correction(c, Status.SUPPORTED) if "Pierre" in c.text else correct([c])[0] for c in claims]

    document = correct_document(text, [], knows_both)
    assert (document.correction, document.sentences[1].reason) == (text, "unclear_pronoun")


PIECES = [
    "Ada",
    "She",
    "cat",
    " ",
    ". ",
    "\n",
    "\r\n",
    "\n\n",
    "- ",
    "> ",
    "**",
    "[",
    "](x)",
    "`",
    "😀",
    "\x0c",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_edits_land_on_the_words_they_were_made_for(text):
    document = correct_document(text, [], replacing("cat", "dog"))
    assert all(text[edit.start : edit.end] == "cat" for edit in document.edits)
    assert apply_edits(text, document.edits).replace("dog", "cat") == text
    assert all(sentence.claim.text in text for sentence in document.sentences)


def test_a_document_with_real_models(pipeline):
    document = pipeline.correct_document(ANSWER, [SOURCE])
    assert document.correction == FIXED
    assert [sentence.status for sentence in document.sentences] == ["supported", "corrected", "corrected"]
    with pytest.raises(InputError, match="the limit is 200,000"):
        pipeline.correct_document("Owls hunt. " * 20_000, [SOURCE])


def test_one_document_and_a_file_of_them(shared_ray, tmp_path):
    (tmp_path / "answer.md").write_bytes(ANSWER.encode())
    (tmp_path / "source.txt").write_text(SOURCE)
    (tmp_path / "answers.jsonl").write_text(json.dumps({"answer": ANSWER, "sources": [SOURCE]}))
    alone = fec("correct", "--document", tmp_path / "answer.md", "--evidence-file", tmp_path / "source.txt")
    assert alone.stdout_bytes.decode() == FIXED
    fec("correct", tmp_path / "answers.jsonl", "--documents", "--out", tmp_path / "out.jsonl")
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["text"], row["correction"], len(row["sentences"])) == (ANSWER, FIXED, 3)
    assert "corrected" in fec("evaluate", tmp_path / "out.jsonl").stdout
