"""Run outputs made from records, with no model."""

import json

import pyarrow as pa
import pyarrow.parquet as pq

from fec_ray.core.records import Claim, Correction, Passage, Reason, Status
from fec_ray.core.text.edits import Edit
from fec_ray.files.formats.rows import CORRECTION_SCHEMA, correction_row
from fec_ray.files.storage.location import Location
from fec_ray.files.storage.manifest import Manifest

EVIDENCE = (Passage("The Danube flows into the Black Sea.", "Danube", "Danube#0"),)


def corrections():
    """A right fix, an abstention, a true claim kept and a true claim changed."""
    true, false = "The Danube flows into the Black Sea.", "The Danube flows into the Red Sea."

    def claim(row, text, label):
        return Claim(text, EVIDENCE, row, f"c{row}", label, true, EVIDENCE)

    return [
        Correction(claim(0, false, "REFUTES"), Status.CORRECTED, (Edit(26, 29, "Black"),), None, (0,), 0.9),
        Correction(claim(1, false, "REFUTES"), Status.NEEDS_REVIEW, reason=Reason.REFUTED_NO_FIX),
        Correction(claim(2, true, "SUPPORTS"), Status.SUPPORTED, citations=(0,), confidence=0.99),
        Correction(claim(3, true, "SUPPORTS"), Status.CORRECTED, (Edit(26, 31, "North"),), None, (0,), 0.5),
    ]


def correction_rows():
    return [correction_row(correction) for correction in corrections()]


def write_run(folder, rows, schema=CORRECTION_SCHEMA, settings=None, complete=True, models=None):
    """Two shards, neither in input order."""
    manifest = Manifest(kind="run", settings=settings or {}, models=models or {}, complete=complete)
    manifest.write(Location.of(folder))
    for shard in (0, 1):
        pq.write_table(pa.Table.from_pylist(rows[shard::2][::-1], schema), folder / f"part-{shard}.parquet")
    return str(folder)


def write_lines(file, rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(file)
