"""What the pronoun that leads a sentence may stand for."""

from dataclasses import dataclass

from fec_ray.text import english
from fec_ray.text.mentions import names
from fec_ray.text.words import Word, find_words, fold


def leading_pronoun(sentence: str) -> Word | None:
    """A pronoun that opens the sentence or follows its opening phrase, as in "In 1903, she won"."""
    words = find_words(sentence)
    opens_with_phrase = bool(words) and fold(words[0].text) in english.PREPOSITIONS | english.SENTENCE_OPENERS
    for index, word in enumerate(words[: 7 if opens_with_phrase else 1]):
        is_possessive = fold(word.text) in ("his", "her", "its", "their")
        # "After his death, Mahler..." points forward.
        if fold(word.text) in english.PRONOUNS and (index == 0 or not is_possessive):
            return word
    return None


@dataclass
class Antecedents:
    """Follows a text sentence by sentence."""

    subject: str = ""
    last_name: str = ""

    def read(self, sentence: str) -> None:
        found, words = names(sentence), find_words(sentence)
        # "In Paris, Curie..." is about Curie.
        subjects = [
            name.text
            for name in found
            if name.words.start == 0 or fold(words[name.words.start - 1].text) not in english.PREPOSITIONS
        ]
        if subjects and not leading_pronoun(sentence):
            self.subject = subjects[0]
        if found:
            self.last_name = found[-1].text

    def of(self, pronoun: Word) -> list[str]:
        """Likeliest first. "It" may also be the thing last named, as after "Tolkien wrote The Hobbit"."""
        is_personal = fold(pronoun.text) in english.PERSONAL_PRONOUNS
        return list(dict.fromkeys(filter(None, [self.subject, "" if is_personal else self.last_name])))
