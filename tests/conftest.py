import pytest
from hypothesis import settings
from tiny_models import ARTICLE, random_model

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", params=["tied", "dense"])
def tiny_model(request, tmp_path_factory):
    """The file of a small model, once for each network."""
    path = tmp_path_factory.mktemp("models") / f"{request.param}.nsum"
    random_model(request.param).save(path)
    return path


@pytest.fixture(scope="session")
def article():
    return ARTICLE
