"""Fixtures for all tests, and the hooks that report each result to `make check`."""

import functools
import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.builds import CROSS_TARGET, HOST, VARIANTS, WARNINGS, Build
from tests.support import ROOT, make, need, run
from tools import results

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """The build under test: the one that `make test` names, or else the default one."""
    if "RUNG_BUILD" not in os.environ:
        make("all")
    folder = Path(os.environ.get("RUNG_BUILD", ROOT / "build"))
    return Build(folder, tmp_path_factory.mktemp("programs"), VARIANTS.get(CROSS_TARGET))


@pytest.fixture(scope="session")
def variant(tmp_path_factory):
    """Builds the named entry of VARIANTS, once."""

    @functools.cache
    def build_variant(name):
        recipe = VARIANTS[name]
        need(recipe.cc, *recipe.runner[:1])
        folder = tmp_path_factory.mktemp(name)
        make("-j2", f"BUILD={folder}", *recipe.settings())
        return Build(folder, folder, recipe)

    return build_variant


@pytest.fixture(scope="session")
def preload(build, tmp_path_factory):
    """Gives the environment in which tests/c/preload.c disturbs or watches a program."""
    library = tmp_path_factory.mktemp("preload") / "preload.so"
    run(build.recipe.cc, *WARNINGS, "-shared", "-fPIC", "-o", library, ROOT / "tests/c/preload.c")
    loading = {"QEMU_SET_ENV": f"LD_PRELOAD={library}"} if CROSS_TARGET else {"LD_PRELOAD": library}
    return lambda **variables: loading | variables


def pytest_collection_modifyitems(config, items):
    """Leaves out the tests that have no meaning for the build under test."""

    def applies(item):
        backend = item.callspec.params.get("backend") if hasattr(item, "callspec") else None
        excluded = [name for mark in item.iter_markers("not_on") for name in mark.args]
        if (CROSS_TARGET or HOST) in excluded or backend in excluded:
            return False
        uses = set(item.fixturenames)
        about_the_build = "build" in uses and "variant" not in uses
        return not CROSS_TARGET or (about_the_build and not item.get_closest_marker("host"))

    config.hook.pytest_deselected(items=[item for item in items if not applies(item)])
    items[:] = filter(applies, items)


class Reporter:
    """Keeps one result for each test, and turns skips into failures under STRICT=1."""

    def __init__(self):
        # Taken out of the environment, so that checks which the tests start do not count.
        self.path = os.environ.pop(results.VARIABLE, None)
        self.results = {}

    def note(self, report):
        name = f"{CROSS_TARGET}: {report.nodeid}" if CROSS_TARGET else report.nodeid
        if report.skipped:
            reason = getattr(report, "wasxfail", None)
            if reason is None:
                reason = report.longrepr[2].removeprefix("Skipped: ")
            result = self.results[name] = results.skipped(name, reason)
            if result.outcome == "failed":
                report.outcome, report.longrepr = "failed", result.reason
        elif report.failed or report.when == "call":
            self.results[name] = results.Result(report.outcome, name)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self):
        return self.note((yield))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(self):
        return self.note((yield))

    def pytest_sessionfinish(self):
        if self.path:
            results.append(Path(self.path), self.results.values())


def pytest_configure(config):
    config.pluginmanager.register(Reporter())
