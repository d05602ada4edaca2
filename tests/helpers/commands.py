import sys
from pathlib import Path

from typer.testing import CliRunner

from fec_ray.cli.app import app

FEC = str(Path(sys.executable).with_name("fec"))
REPOSITORY = Path(__file__).parents[2]


def fec(*arguments):
    """Run a command in this process, on the shared Ray if that is up. Errors are raised."""
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result
