# The tests, and the runner that counts the results of all checks.

export STRICT

# pytest on this build. PYTEST_FLAGS passes options on, such as -k to choose tests.
PYTEST = RUNG_BUILD=$(call quote,$(abspath $(BUILD))) $(if $(TRIPLE),RUNG_TARGET=$(TARGET)) \
	$(PYTHON) -m pytest $(if $(TRIPLE),-o 'testpaths=tests/library tests/command') $(PYTEST_FLAGS)

# $(call skip,NAME,REASON) is a shell command that reports a skipped check, and fails if STRICT=1.
skip = $(PYTHON) -m tools.results $(call quote,$(1)) $(call quote,$(2))

# '+' shares the job slots with the runner. It is left out of a dry run, which has no results.
DRY_RUN := $(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS))))
JOBS ?= $(or $(patsubst -j%,%,$(filter -j%,$(MAKEFLAGS))),1)
# `test` is the longest step, so it does not wait for the others.
run_steps = @$(if $(DRY_RUN),,+)$(PYTHON) -m tools.check --make $(MAKE) --jobs $(JOBS) \
	--shared all --shared proofs $(filter test,$(1)) $(1)

CHECK_STEPS += all test
CLEAN += cache
CHECK_FULL_STEPS += test-slow

.PHONY: test test-slow test-million check check-full

test: all ## run the tests
	$(PYTEST) -m 'not slow and not million'

test-slow: all ## run the tests that only check-full includes
	$(PYTEST) -m slow

test-million: all ## run the million iterations of RFC 7748 on every back end
	$(PYTEST) -m million -v

check: ## run the lints, the tests and every other check, and count the results
	$(call run_steps,$(CHECK_STEPS))

check-full: ## the same, with the slow variants
	$(call run_steps,$(CHECK_STEPS) $(CHECK_FULL_STEPS))
