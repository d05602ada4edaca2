import pytest

from fec_ray.core.cases import Case
from fec_ray.core.records import Passage
from fec_ray.core.text.edits import Edit
from fec_ray.fixing.fault import Fault
from fec_ray.fixing.vetoes import invents, veto

EVIDENCE = Passage(
    "Emma is a novel of 1815 by Jane Austen, in three volumes. It sold 1,500 copies, for $19,984,378. "
    "Readings start at 19:00 and end at 23:00. Set `by_post` to order it.",
    "Emma",
)


@pytest.mark.parametrize(
    ("claim", "fix", "expected"),
    [
        ("Emma is by Charles Dickens.", "Emma is by Jane Austen.", None),
        ("Emma has 5 volumes.", "Emma has 3 volumes.", None),
        ("Emma sold 20 copies.", "Emma sold 1500 copies.", None),
        ("Emma made $3.0 million.", "Emma made $20.0 million.", None),
        ("Emma is not a novel.", "Emma is a novel.", None),
        ("Passage 2 dates Emma to 1900.", "Passage 2 dates Emma to 1815.", None),
        ("Readings start at 7 pm.", "Readings start at 23:00.", None),
        ("Set by_mail.", "Set by_post.", None),
        ("Emma is ‘a play’.", "Emma is a readers’ novel.", None),
        ("Emma is by Charles Dickens.", "Emma is by Jane Eyre.", "invents"),
        ("Emma came out in 1900.", "Emma came out in 1816.", "invents"),
        ("Emma came out in June.", "Emma came out in May.", "invents"),
        ("Emma sold 20 copies.", "Emma sold 500 copies.", "invents"),
        ("Emma has five volumes.", "Emma has four volumes.", "invents"),
        ("Set by_mail.", "Set by_posts.", "invents"),
        ("Emma has 3 volumes.", "Emma has three volumes.", "changes nothing"),
        ("Emma made $20.0 million.", "Emma made $19,984,378.", "changes nothing"),
        ("Readings start at 7 pm.", "Readings start at 19:00.", "changes nothing"),
        ("Emma is modern art. Bath is a town.", "Emma is a work of Jane Austen.", "breaks markup"),
        ("Step 4: Read Emma.", "Step 3: Read Emma.", "breaks markup"),
        ("Emma is a play ✅.", "Emma is a novel.", "breaks markup"),
        ("Emma is ‘a play’.", "Emma is ‘a novel.", "breaks markup"),
        ("Emma is long (a play).", "Emma is long (a novel.", "breaks markup"),
    ],
)
def test_a_fix_is_refused_only_if_it_invents_breaks_markup_or_changes_nothing(claim, fix, expected):
    assert veto(Fault(Case(claim, (EVIDENCE,))), [Edit(0, len(claim), fix)]) == expected


@pytest.mark.parametrize(
    ("fix", "expected"),
    [
        ("Emma is at https://example.org/books/emma.", False),
        ("Emma is at https://example.org/emma.", True),
        ("Emma is at https://example.org/books.", True),
        ("Write to emma@example.org.", True),
    ],
)
def test_an_address_is_copied_whole_or_not_at_all(fix, expected):
    assert invents(fix, "Write for Emma at https://example.org/books/emma, or in shops.") == expected


def test_a_part_of_a_spelled_number_is_an_invention():
    assert invents("It has twenty rooms.", "It has twenty five rooms.")
    assert not invents("It has twenty five rooms.", "It has twenty five rooms.")


@pytest.mark.parametrize("scale", ["thousand", "million", "Billion"])
def test_a_number_without_its_scale_is_an_invention(scale):
    assert invents("It sold 1.3 copies.", f"It sold 1.3 {scale} copies.")
    assert not invents(f"It sold 1.3 {scale} copies.", f"It sold 1.3 {scale} copies.")
