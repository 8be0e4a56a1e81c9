# make          builds into build/, and installs nothing
# make demo     installs missing system packages, builds, measures and compares
# make test     installs missing system packages, builds and runs the tests
# make dist     a relocatable tarball, for machines without development packages
# make sanitize, make lint, make format, make clean

BUILD    ?= build
CFLAGS   ?= -O2 -g
PYTHON   ?= /usr/bin/python3
JOBS     ?= $(shell nproc)

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wformat=2
C_FLAGS   = -std=c11 -D_GNU_SOURCE -pthread $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)
INCLUDES  = -I. -I$(BUILD)/generated
LIBRARIES = -Wl,--as-needed -lsqlite3 -ljson-c -lcsv -lpcre2-8 -lutf8proc -lm -ldl
# The old kind of run path also covers the libraries' own dependencies, which `make dist` needs.
LINK      = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/$(1)'

BIN      := $(BUILD)/bin
PRIVATE  := $(BUILD)/lib/bench-compare
objects   = $(patsubst %,$(BUILD)/objects/%.o,$(1))

# Quiet unless V=1.
say = $(if $(V),,@printf '  %-6s %s\n' $(1) $(patsubst $(BUILD)/%,%,$(2));) mkdir -p $(@D);

.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
MAKEFLAGS += --no-builtin-rules --no-print-directory

.PHONY: all demo test run-tests sanitize lint lint-files format dist clean
all:

# ---- Programs -----------------------------------------------------------------------------------

CORE_SOURCES := $(filter-out %/main.c,$(wildcard common/*.c compare/*.c db/*.c db/*/*.c reports/*.c))
CORE         := $(BUILD)/objects/core.a
PROGRAMS     := $(BIN)/bench-compare

all: $(PROGRAMS)

$(BIN)/bench-compare: $(call objects,compare/main.c)

$(PROGRAMS): $(CORE)
	$(call say,link,$@) $(call LINK,../lib/bench-compare) -o $@ $(filter %.o,$^) $(CORE) $(LIBRARIES)

$(CORE): $(call objects,$(CORE_SOURCES))
	$(call say,ar,$@) rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/objects/%.c.o: %.c
	$(call say,cc,$<) $(CC) $(C_FLAGS) -MMD -MP -c -o $@ $<

# A file that a program carries inside it, as the bytes of a C string.
EMBED = $(call say,embed,$<) { od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo 0; } > $@
SCHEMA := $(patsubst %.sql,$(BUILD)/generated/%.inc,$(wildcard db/schema/*.sql))
GENERATED := $(SCHEMA)

$(BUILD)/generated/%.inc: %.sql
	$(EMBED)
$(call objects,db/store.c): $(SCHEMA)

# ---- Tests --------------------------------------------------------------------------------------

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))

$(BUILD)/tests/unit/%: $(call objects,tests/unit/%.c tests/unit/support.c) $(CORE)
	$(call say,link,$@) $(call LINK,.) -o $@ $(filter %.o,$^) $(filter %.a,$^) -lcmocka $(LIBRARIES)

test:
	@.ci/packages build test
	@$(MAKE) -j$(JOBS) run-tests

run-tests: all $(UNIT_TESTS)
	@BENCH_BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m pytest -q -p no:cacheprovider tests $(TESTS)

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

sanitize:
	@.ci/packages build test
	@$(MAKE) -j$(JOBS) run-tests BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)'

# ---- Lint ---------------------------------------------------------------------------------------

FOLDERS   := common compare db kernels reports runner tests
ALL_C     := $(shell find $(FOLDERS) -name '*.c')
FORMATTED := $(shell find $(FOLDERS) -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')

lint:
	@.ci/packages build test lint
	@clang-format --dry-run --Werror $(FORMATTED)
	@$(PYTHON) -B -m flake8 --max-line-length 100 tests
	@shellcheck .ci/run .ci/packages
	@$(MAKE) -j$(JOBS) lint-files

lint-files: $(patsubst %,$(BUILD)/lint/%.ok,$(ALL_C))

$(BUILD)/lint/%.c.ok: %.c .clang-tidy | $(GENERATED)
	$(call say,lint,$<) $(CC) $(C_FLAGS) -Werror -MMD -MP -MT $@ -c -o $(@:.ok=.o) $<
	@clang-tidy --quiet $< -- $(C_FLAGS) 2> $(@:.ok=.log) || { cat $(@:.ok=.log); exit 1; }
	@touch $@

format:
	clang-format -i $(FORMATTED)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/objects $(BUILD)/lint -name '*.d' 2> /dev/null)
