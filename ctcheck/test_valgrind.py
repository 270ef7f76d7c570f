"""No branch and no address in the compiled code depends on a scalar or a point."""

from ctcheck.libraries import OPTIMIZED, TAKE_A_SECRET, counts, on_every_backend
from tests.support import need, run

CONTROLS = {"leak_by_branch", "leak_by_address"}
KERNELS = {"x25519_kernel", "kummer_kernel", "verification"}


def memcheck(command, name, backend):
    """The functions that leak, and Valgrind's account of them."""
    need("valgrind")
    done = run("valgrind", "-q", "--error-limit=no", *command(name, backend, "secret_flow"))
    reports = counts(done.stdout.decode())
    assert reports.keys() == TAKE_A_SECRET | KERNELS | CONTROLS
    return {function for function, count in reports.items() if count}, done.stderr.decode()


@on_every_backend(*OPTIMIZED, "plain-c", "compcert")
def test_only_the_controls_depend_on_secrets(command, name, backend):
    leaky, account = memcheck(command, name, backend)
    assert leaky == CONTROLS, account


def test_without_the_value_barrier_the_branches_that_clang_adds_are_found(command):
    leaky, _ = memcheck(command, "no-barrier", "portable64")
    assert leaky > CONTROLS
