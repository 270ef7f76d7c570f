"""Where buffers may be, and what a call may use."""

import pytest

from tests.library.cases import PUBLIC_FUNCTIONS
from tests.support import output

STACK_LIMIT = 16 * 1024


@pytest.mark.parametrize("placement", ["overlap", "alignment", "guard"])
def test_buffers(build, backend, placement):
    assert build.run("buffers", backend, placement).stderr == b""


@pytest.mark.not_on("avx")
@pytest.mark.parametrize("check", ["overlap", "guard"])
def test_signature_buffers(build, backend, check):
    assert build.run("signature_buffers", backend, check).stderr == b""


@pytest.mark.not_on("avx")
def test_field_buffers(build, backend):
    assert build.run("field_buffers", backend).stderr == b""


@pytest.mark.parametrize("mode", ["default", "switching"])
def test_first_use_from_many_threads(build, mode):
    for _ in range(1 if build.recipe.runner else 10):
        assert build.run("threads", mode).stderr == b""


@pytest.mark.parametrize("mode", ["default", "switching"])
def test_no_data_race(variant, mode):
    assert variant("clang-threads").run("threads", mode).stderr == b""


def check_resources(build, backend, shared=False):
    program = build.program("resources", "-Wl,-z,now", shared=shared)
    lines = output(*build.recipe.runner, program, backend).splitlines()
    used = {}
    for name, stack, count in map(str.split, lines):
        most, allocations = used.get(f"rung_{name}", (0, 0))
        used[f"rung_{name}"] = max(most, int(stack)), allocations + int(count)
    stack, allocations = used.pop("rung_control")
    assert stack > STACK_LIMIT and allocations == 1
    print(backend, {name: stack for name, (stack, _) in used.items()})
    assert used.keys() == PUBLIC_FUNCTIONS
    for name, (stack, allocations) in used.items():
        assert stack <= STACK_LIMIT, name
        assert allocations == 0, name


@pytest.mark.parametrize("shared", [False, True], ids=["static", "shared"])
def test_stack_and_allocation(build, backend, shared):
    check_resources(build, backend, shared)


@pytest.mark.parametrize(
    "name", ["clang", "gcc-O0", pytest.param("clang-O0", marks=pytest.mark.slow)]
)
def test_stack_and_allocation_in_other_builds(variant, name, backend):
    check_resources(variant(name), backend)
