# make lint [F="files"]     layout, clang-tidy, and the strict type check with gcc and clang
# make format [F="files"]   mends the layout

# Files under a folder named fixtures are inputs of tests, such as allocators with planted bugs.
F ?= $(shell find * -name '*.[ch]' ! -path 'build/*' | sort)
LINT_SOURCES = $(foreach file,$(filter %.c,$(F)),$(if $(findstring /fixtures/,$(file)),,$(file)))

STRICT := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
    -Wold-style-definition -Wcast-qual -Wwrite-strings -Wundef -Wvla -Wformat=2 -Werror

.PHONY: lint lint-format format
lint: lint-format $(addprefix lint/,$(LINT_SOURCES))

lint-format:
	@clang-format --dry-run --Werror $(filter %.c %.h,$(F))

lint/%: $(GENERATED)
	@echo "lint $*"
	@gcc $(BASE_FLAGS) $(STRICT) -O2 -S -o /dev/null $*
	@clang $(BASE_FLAGS) $(STRICT) -fsyntax-only $*
	@out=$$(clang-tidy --quiet $* -- $(BASE_FLAGS) 2>&1) || { printf '%s\n' "$$out"; exit 1; }

format:
	clang-format -i $(filter %.c %.h,$(F))
