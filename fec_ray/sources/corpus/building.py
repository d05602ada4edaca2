"""The steps of building an index that run in one process. Each streams, and may be run again after a kill."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from fec_ray.core.errors import InputError
from fec_ray.core.records import Passage
from fec_ray.files.storage.location import Location
from fec_ray.sources.corpus import layout
from fec_ray.sources.corpus.lexical import lexical_scratch, write_lexical
from fec_ray.sources.corpus.pages import Page, read_pages
from fec_ray.sources.corpus.passages import split_pages
from fec_ray.sources.corpus.reuse import Previous, reader_version
from fec_ray.sources.corpus.settings import IndexSettings
from fec_ray.sources.corpus.skips import log_skips
from fec_ray.sources.corpus.sources import CorpusFile
from fec_ray.sources.corpus.store import PassageStore, write_passages
from fec_ray.sources.corpus.whereabouts import Origin

logger = logging.getLogger(__name__)

_PAGES_BETWEEN_LINES = 100_000


def store_passages(
    files: Sequence[CorpusFile], settings: IndexSettings, index: Location, previous: Previous | None = None
) -> dict[str, Any]:
    """Returns details for the manifest: a digest, and the counts of pages, passages and what was skipped."""
    counts, digest = Counter(pages=0, skipped=0), hashlib.sha256()

    def digested(passages: Iterable[Passage]) -> Iterator[Passage]:
        for passage in passages:
            digest.update(f"{passage.passage_id}\0{passage.titled_text}\0".encode())
            yield passage

    (index / layout.PASSAGES).delete()
    with (index / layout.SKIPPED).create() as skipped:
        pages = _usable_pages(files, settings.encoding, counts, skipped, previous)
        passages = digested(split_pages(pages, settings.passages))
        counts["passages"] = write_passages(passages, index / layout.PASSAGES)
    if not counts["passages"]:
        log_skips(index)
        raise InputError("the corpus holds no text that can be indexed")
    origin = Origin.of(index).model_dump()
    return {**counts, "digest": digest.hexdigest(), "reader": reader_version(), "origin": origin}


def index_words(count: int, index: Location) -> None:
    passages = PassageStore(index / layout.PASSAGES).scan(0, count)
    folder = index / layout.LEXICAL
    folder.delete()
    if folder.is_local:
        folder.make_folder()
        write_lexical(passages, Path(folder.path))
        return
    # tantivy writes only to a local disk.
    with lexical_scratch() as scratch:
        write_lexical(passages, Path(scratch))
        Location.of(scratch).copy_to(folder)


def _usable_pages(
    files: Sequence[CorpusFile],
    encoding: str,
    counts: Counter[str],
    skipped: IO[bytes],
    previous: Previous | None,
) -> Iterator[Page]:
    for number, file in enumerate(files, start=1):
        for page in (previous and previous.pages(file)) or read_pages(file, encoding):
            if isinstance(page, Page):
                counts["pages"] += 1
                if counts["pages"] % _PAGES_BETWEEN_LINES == 0:
                    logger.info(
                        "Reading: %s pages, file %d of %d", f"{counts['pages']:,}", number, len(files)
                    )
                yield page
            else:
                counts["skipped"] += 1
                skipped.write(json.dumps(asdict(page)).encode() + b"\n")
