import pytest
from helpers.tiny_training import birthplace_claims, make_bert, make_t5, write_claims


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    return make_t5(tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    return make_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture
def claims_file(tmp_path):
    return write_claims(tmp_path / "claims.jsonl", birthplace_claims())
