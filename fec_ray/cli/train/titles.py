"""fec train titles."""

from fec_ray.cli.train.flags import ClaimFlags, train_and_summarise, training_command
from fec_ray.training.settings import TITLES


@training_command
def titles(flags: ClaimFlags) -> None:
    """Train a model that names a claim's page. Use it as --retriever genre=FOLDER or genre-dpr=FOLDER."""
    from fec_ray.training.titles import TitleObjective

    run = flags.run(TITLES)
    train_and_summarise(run, TitleObjective(run.settings))
