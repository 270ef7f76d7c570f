# The second half of `make proofs`, run by mk/proofs.mk once $(BUILD)/coq has been filled.
#
# coqchk is run once for the libraries that have changed, Coq's own included, and then alone for
# each object and each file of proofs/Kernels, Fields, Signatures and Public. So an edit of one
# kernel repeats only the work that depends on it.

.DEFAULT_GOAL := claims
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: claims steps

WORK := $(BUILD)/coq
# Missing only in a dry run.
-include $(WORK)/files.mk

STEP := $(PYTHON) -m proofs.tools $(BUILD)
COMPILED := $(addprefix $(WORK)/,$(LIBRARIES:.v=.vo))

claims: steps
	@$(STEP) claims $(LIBRARIES) $(ALONE)

steps: $(COMPILED) $(addprefix $(WORK)/,$(ALONE:.v=.vo) $(CLAIMS:.v=.report) \
	libraries.stamp $(ALONE:.v=.checked))

$(WORK)/%.vo: $(WORK)/%.v $(WORK)/settings
	@$(STEP) compile $*.v

$(WORK)/%.report: $(WORK)/%.v $(WORK)/settings
	@$(STEP) report $*.v

$(WORK)/libraries.stamp: $(COMPILED) $(WORK)/libraries.list
	@$(STEP) recheck-libraries $(LIBRARIES) && touch $@

$(WORK)/%.checked: $(WORK)/%.vo
	@$(STEP) recheck $*.v
