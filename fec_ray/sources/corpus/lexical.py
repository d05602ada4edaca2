"""BM25 over passages, and passages by page, in a tantivy index on disk."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import tantivy
from tantivy import Filter, Occur, Query, TextAnalyzerBuilder, Tokenizer

from fec_ray.core.errors import FecError
from fec_ray.core.records import Passage
from fec_ray.core.text.fever import parse_id
from fec_ray.core.text.words import fold

TITLE_WEIGHT = 0.5

_WRITER_BYTES = 256_000_000
_MOST_TIES = 10_000
_ANALYZER_NAME = "fec_english"
# Part of the stored format: a query must be cut into terms just as the passages were.
_ANALYZER = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(64))
    .filter(Filter.stopword("english"))
    .filter(Filter.stemmer("english"))
    .build()
)


def lexical_scratch() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder for tantivy, whose watcher thread may put a lock file in it as it is removed."""
    return tempfile.TemporaryDirectory(prefix="fec-ray-lexical-", ignore_cleanup_errors=True)


def write_lexical(passages: Iterable[Passage], folder: Path) -> None:
    schema = tantivy.SchemaBuilder()
    for field in ("title", "body"):
        schema.add_text_field(field, tokenizer_name=_ANALYZER_NAME, index_option="freq")
    schema.add_text_field("page", tokenizer_name="raw", index_option="basic")
    schema.add_unsigned_field("number", fast=True)
    try:
        index = tantivy.Index(schema.build(), str(folder))
        index.register_tokenizer(_ANALYZER_NAME, _ANALYZER)
        writer = index.writer(_WRITER_BYTES, num_threads=1)
        for number, passage in enumerate(passages):
            document = tantivy.Document()
            document.add_text("title", fold(passage.title))
            document.add_text("body", fold(passage.titled_text))
            document.add_text("page", parse_id(passage.passage_id)[0])
            document.add_unsigned("number", number)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
    except ValueError as error:  # How tantivy reports a full disk.
        raise FecError(f"cannot write the lexical index in {folder}: {error}") from error


class LexicalIndex:
    def __init__(self, folder: Path) -> None:
        # tantivy takes a lock in the folder that it opens, and an index may be read-only.
        with lexical_scratch() as links:
            for file in folder.glob("[!.]*"):
                Path(links, file.name).symlink_to(file)
            index = tantivy.Index.open(links)
            index.config_reader("manual")
            self._schema, self._searcher = index.schema, index.searcher()

    def search(self, text: str, count: int) -> list[tuple[int, float]]:
        """Passage numbers and scores, best first, and among equals the earliest. `text` is never syntax."""
        terms = sorted(set(_ANALYZER.analyze(fold(text))))
        clauses = [self._term("body", term) for term in terms]
        clauses += [Query.boost_query(self._term("title", term), TITLE_WEIGHT) for term in terms]
        query = Query.boolean_query([(Occur.Should, clause) for clause in clauses])
        # tantivy orders equals by segment, which differs between builds, so all of them are fetched.
        limit = 2 * count
        while (
            len(hits := self._hits(query, limit)) == limit < _MOST_TIES and hits[-1][1] == hits[count - 1][1]
        ):
            limit *= 4
        return sorted(hits, key=lambda hit: (-hit[1], hit[0]))[:count]

    def page(self, page_id: str) -> list[int]:
        """The numbers of a page's passages, in order."""
        if not (count := self._searcher.doc_freq("page", page_id)):
            return []
        query = Query.term_query(self._schema, "page", page_id, index_option="basic")
        return sorted(number for number, _ in self._hits(query, count))

    def _term(self, field: str, term: str) -> Query:
        return Query.term_query(self._schema, field, term, index_option="freq")

    def _hits(self, query: Query, limit: int) -> list[tuple[int, float]]:
        hits = self._searcher.search(query, limit, count=False).hits
        numbers = self._searcher.fast_field_values("number", [address for _, address in hits])
        return [(int(number or 0), round(score, 4)) for number, (score, _) in zip(numbers, hits, strict=True)]
