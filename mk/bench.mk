# The benchmark (docs/speed.md). A peer is JOB:NAME:LIBRARY:SYMBOL; PEERS adds more of them.

BENCH_SECONDS ?= 30
CARGO ?= cargo

BENCH_DIR := $(abspath $(BUILD))/bench
BENCH_COMMON := bench/clock.c bench/peer.c
BENCH_SOURCES := bench/main.c bench/jobs.c bench/lineup.c bench/measure.c bench/report.c \
	$(BENCH_COMMON)
BENCH_SO := $(if $(filter Darwin,$(shell uname -s)),dylib,so)
BENCH_OPENSSL := $(BENCH_DIR)/openssl.$(BENCH_SO)
BENCH_CRATES_DIR := $(abspath $(or $(CARGO_TARGET_DIR),$(BENCH_DIR)/crates))
BENCH_CRATES := $(BENCH_CRATES_DIR)/release/librung_bench_peers.$(BENCH_SO)
BENCH_RUST := $(shell sed -n 's/^rust-version = "\(.*\)"/\1/p' bench/crates/Cargo.toml)

# Each of these is skipped, by name, if its library does not load.
BENCH_KNOWN_PEERS := \
	x25519:libsodium:libsodium.$(BENCH_SO):crypto_scalarmult_curve25519 \
	x25519-base:libsodium:libsodium.$(BENCH_SO):crypto_scalarmult_curve25519_base \
	x25519:lib25519-system:lib25519.so.1:lib25519_nP_montgomery25519 \
	x25519-base:lib25519-system:lib25519.so.1:lib25519_nG_montgomery25519 \
	x25519-batch:lib25519-system:lib25519.so.1:lib25519_nPbatch_montgomery25519 \
	x25519:OpenSSL:$(BENCH_OPENSSL):openssl_x25519 \
	x25519:AWS-LC:$(BENCH_CRATES):aws_lc_x25519 \
	x25519-base:AWS-LC:$(BENCH_CRATES):aws_lc_x25519_base \
	x25519:x25519-dalek:$(BENCH_CRATES):dalek_x25519 \
	ed25519-keygen:libsodium:libsodium.$(BENCH_SO):crypto_sign_ed25519_seed_keypair \
	ed25519-sign:libsodium:libsodium.$(BENCH_SO):crypto_sign_ed25519_detached \
	ed25519-verify:libsodium:libsodium.$(BENCH_SO):crypto_sign_ed25519_verify_detached \
	$(foreach verb,keygen sign verify, \
		ed25519-$(verb):OpenSSL:$(BENCH_OPENSSL):openssl_ed25519_$(verb) \
		ed25519-$(verb):AWS-LC:$(BENCH_CRATES):aws_lc_ed25519_$(verb) \
		ed25519-$(verb):ed25519-dalek:$(BENCH_CRATES):dalek_ed25519_$(verb))

CLEAN += bench

.PHONY: bench bench-arm bench-curves bench-openssl bench-crates

BENCH_CURVES = sh tools/keep_output.sh $(BENCH_DIR)/curves.txt $(BENCH_DIR)/bench $(BENCH_SECONDS) \
	$(addprefix --optional ,$(BENCH_KNOWN_PEERS)) \
	$(filter-out mul-%,$(PEERS))

# One recipe, so that nothing is built while something is timed. bench_fields.mk has the second part.
bench: $(BENCH_DIR)/bench bench-openssl bench-crates bench-arm ## time each back end against its peers
	@$(BENCH_CURVES)
	@$(BENCH_FIELDS)

bench-curves: $(BENCH_DIR)/bench bench-openssl bench-crates ## the same, for the curves only
	@$(BENCH_CURVES)

# On an Arm host, `bench` also gives real times.
bench-arm: ## simulate the Arm kernels with llvm-mca
	@if $(PYTHON) -c 'import unicorn' 2>/dev/null; then \
		CARGO=$(call quote,$(CARGO)) $(PYTHON) -m bench.arm; \
	else echo 'SKIPPED simulating the Arm kernels: run make deps first'; fi

$(BENCH_DIR)/bench: $(BENCH_SOURCES) bench/bench.h bench/common.h lib/rung.h $(BUILD)/librung.a
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(BENCH_SOURCES) $(BUILD)/librung.a -ldl -lm

bench-openssl:
	@mkdir -p $(BENCH_DIR)
	@if $(CC) $(CPPFLAGS) -E -include openssl/evp.h -x c /dev/null >/dev/null 2>&1; then \
		$(CC) -std=c99 $(WARNINGS) -O2 -shared -fPIC $(CPPFLAGS) $(LDFLAGS) \
			-o $(BENCH_OPENSSL) bench/openssl.c -lcrypto; \
	else \
		echo "SKIPPED building OpenSSL's peer: its headers are not installed"; \
	fi

# The crates are built as their authors ship them, whatever Rung's settings are.
bench-crates:
	@have=$$($(CARGO) --version 2>/dev/null | cut -d' ' -f2); \
	if ! printf '%s\n' $(BENCH_RUST) "$$have" | sort -C -V; then \
		echo "SKIPPED building AWS-LC, fiat-crypto and dalek: they need cargo $(BENCH_RUST) (found: $${have:-none})"; \
	elif ! $(CARGO) fetch --locked --manifest-path bench/crates/Cargo.toml; then \
		echo "SKIPPED building AWS-LC, fiat-crypto and dalek: cargo could not fetch them"; \
	else \
		env -u CC -u AR -u CFLAGS -u CPPFLAGS -u LDFLAGS -u TARGET $(CARGO) build --release --locked \
			--manifest-path bench/crates/Cargo.toml --target-dir $(BENCH_CRATES_DIR); \
	fi
