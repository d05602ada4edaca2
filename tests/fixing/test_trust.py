import pytest

from fec_ray.core.cases import Case
from fec_ray.core.records import Passage
from fec_ray.core.text.edits import Edit
from fec_ray.core.text.splice import splice
from fec_ray.fixing.changes import change_signs
from fec_ray.fixing.fault import Fault

EVIDENCE = Passage("The lido opened in 1931, and has 4 pools. It is heated.", "Lido")


@pytest.mark.parametrize(
    ("text", "fixed", "sign"),
    [
        ("The lido opened in 1950.", "The lido opened in 1931.", "mends_a_value"),
        ("The lido opened in 1931.", "The lido opened in 4.", "replaces_a_held_value"),
        ("It opened in 1950 with 7 pools.", "It opened in 1931 with 7 pools.", "leaves_a_doubted_value"),
        ("The lido isn't heated.", "The lido is heated.", "flips"),
        ("The lido is big and heated.", "The lido is heated.", "only_deletes"),
        ("The lido opened in 1950.", "The lido opened in spring.", "drops_a_value"),
        ("The lido cost $40.", "The lido cost 12%.", "changes_a_measure"),
        ("The lido is heated.", "The pool is heated.", "loses_the_subject"),
        ("She heats it.", "He heats it.", "only_small_words"),
        ("The lido is cold.", "The lido is warm.", "new_words_not_in_sources"),
    ],
)
def test_what_a_fix_does_is_a_sign(text, fixed, sign):
    plain = "The lido is cold.", "The lido is heated."
    assert change_signs(Fault(Case(text, (EVIDENCE,))), splice(text, fixed))[sign]
    assert not change_signs(Fault(Case(plain[0], (EVIDENCE,))), splice(*plain))[sign]


def test_an_identifier_in_code_is_fixed_and_its_edit_has_its_own_quote(pipeline):
    source = "Jobs run in order. To retry failed jobs, pass `retry_failed=True` to the queue. Logs are kept."
    text = "To retry failed jobs, pass `retry_jobs=True` to the queue."
    (result,) = pipeline.correct_document(text, [source]).sentences
    assert result.correction == text.replace("retry_jobs", "retry_failed")
    (quote,) = (each for each in result.quotes if each.backs == (0,))
    assert "retry_failed" in result.claim.evidence[quote.evidence].text


def test_a_statement_is_not_bent_towards_a_passage_about_something_else(pipeline):
    sources = ["# Library\n\nIt closes in August.", "# Pool\n\nIt closes in March for repairs."]
    text = "The pool closes in March. The library closes in August."
    assert pipeline.correct_document(text, sources).correction == text


def test_a_number_that_the_writer_passes_in_an_example_is_left_alone(pipeline):
    source = "To run several jobs at once, make a queue:\n\n```python\nqueue = Queue(workers=2)\n```"
    text = "To run several jobs at once, make a queue with `Queue(workers=8)`."
    assert pipeline.correct_document(text, [source]).correction == text


@pytest.mark.parametrize(
    ("text", "fixed", "source", "sign"),
    [
        ("The fee is 5%.", "The fee is $5.", "The fee is $5.", "only_small_words"),
        ("The fee is 5%.", "The fee is $5.", "The fee is $5.", "changes_a_measure"),
        ("She lives in Bern.", "She lives in Graz.", "He lives in Bern, she in Graz.", "loses_the_subject"),
    ],
)
def test_a_plain_fix_is_not_taken_for_a_doubtful_kind(text, fixed, source, sign):
    start = text.rindex(" ") + 1
    edit = Edit(start, len(text) - 1, fixed[start:-1])
    assert not change_signs(Fault(Case(text, (Passage(source),))), [edit])[sign]
