"""fec train verifier."""

from fec_ray.cli.train.flags import ClaimFlags, train_and_summarise, training_command
from fec_ray.training.settings import VERIFIER


@training_command
def verifier(flags: ClaimFlags) -> None:
    """Train a three-way classifier of claims against evidence. Give the folder to --verifier.

    With --index, evidence is retrieved for NOT ENOUGH INFO claims that have none; the others keep their own.
    """
    from fec_ray.training.verifier import VerifierObjective

    run = flags.run(VERIFIER, three_way=True)
    train_and_summarise(run, VerifierObjective(run.settings))
