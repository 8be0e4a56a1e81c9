PROGRAMS += $(BIN)/bench-db

$(BIN)/bench-db: $(call objects,db/main.c)

.PHONY: test-slurm

# A job array and its merge, on a real Slurm of one node that the test starts and stops.
test-slurm:
	@.ci/packages build test slurm
	@$(MAKE) -j$(JOBS) all
	@BENCH_BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m pytest -q -p no:cacheprovider \
	    tests/slurm/job_array.py $(TESTS)

.PHONY: lint-slurm
lint-files: lint-slurm
lint-slurm:
	@shellcheck docs/examples/slurm-sweep.sh
