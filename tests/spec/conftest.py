"""The twins of the specification, as fixtures."""

import pytest

from tests.spec.twins import LANGUAGES, coq_twin, python_twin


@pytest.fixture(scope="session")
def coq(tmp_path_factory):
    return coq_twin(tmp_path_factory.mktemp("spec"))


@pytest.fixture(params=LANGUAGES)
def twin(request):
    return python_twin() if request.param == "python" else request.getfixturevalue("coq")
