# Rebuilding the generated code. No other target depends on these: extracted/ is committed.

.PHONY: regen regen-check schedule

regen: ## rebuild extracted/ (the x86-64 assembly needs jasminc and jasmin-ct on PATH)
	$(PYTHON) -m synth.regen

regen-check: ## say which files in extracted/ are stale or edited; needs no Jasmin
	$(PYTHON) -m synth.regen --check

# Not SECONDS, which bash may export.
SEARCH_SECONDS ?= 600

schedule: ## improve jasmin/schedules/NAME.txt by timing on this CPU (NAME=, SEARCH_SECONDS=, SEED=)
	CC=$(call quote,$(CC)) $(PYTHON) -m synth.scheduler $(call quote,$(NAME)) \
		--seconds $(call quote,$(SEARCH_SECONDS)) --seed $(call quote,$(SEED))
