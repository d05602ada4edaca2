import subprocess
import sys

import pytest
from helpers.commands import FEC
from helpers.heads import free_port


def test_help_loads_neither_torch_nor_ray():
    code = "import sys, fec_ray, fec_ray.cli.app; print({'torch', 'ray', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("mask missing.csv --out {out} --masker random", 2, "missing.csv"),
        ("mask clean.csv --out {out} --masker limes", 2, "unknown masker 'limes'"),
        ("mask clean.csv --out {out} --workers 3:1", 2, "MIN <= MAX"),
        ("mask windows-1252.csv --out {out} --masker random", 2, "--encoding"),
        ("mask clean.csv --out {out} --masker random --address 127.0.0.1:{port}", 1, "cannot reach"),
        ("retrieve clean.csv --out {out} --index .", 2, "no index"),
        ("correct clean.csv", 2, "needs --out"),
        ("correct --claim ?!", 2, "no words"),
        ("correct --claim Hello --corrector best", 2, "unknown corrector 'best'"),
    ],
)
def test_a_failure_is_one_plain_message(inputs, tmp_path, arguments, status, message):
    command = arguments.format(out=tmp_path / "out", port=free_port()).split()
    done = subprocess.run([FEC, *command], cwd=inputs, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.splitlines()[-1].startswith("Error: ")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
