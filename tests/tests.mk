# make test [T=word]            the unit and command-line tests, or those with the word in their name
# make test-sanitize [T=word]   the same, built with ASan and UBSan

TEST_OBJECTS := $(call objects,$(wildcard tests/harness/*.c tests/unit/*.c))
TEST_TOOLS := $(patsubst %.c,build/%,$(wildcard tests/tools/*.c))

build/tests/run: $(TEST_OBJECTS) $(LIBRARY)
	$(LINK)

$(TEST_TOOLS): build/%: build/obj/%.o $(LIBRARY)
	$(LINK)

# A fragment adds to test-programs what its tests need.
.PHONY: test test-programs test-sanitize
test-programs: all build/tests/run $(TEST_TOOLS)

test: test-programs
	@CC='$(CC)' build/tests/run $(T)

# The programs find their parts beside themselves, so this build gets a tree of links of its own.
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# ASan takes long to ready a heap of gigabytes. Refused, memlib maps one instead.
ASAN_SETTINGS := allocator_may_return_null=1:max_allocation_size_mb=1000:exitcode=99
test-sanitize:
	@mkdir -p build/sanitize
	@for name in $(filter-out build mdriver mlab,$(wildcard *)); do \
	    [ -h "build/sanitize/$$name" ] || ln -s "../../$$name" "build/sanitize/$$name"; done
	@SANITIZED=1 ASAN_OPTIONS=$(ASAN_SETTINGS) UBSAN_OPTIONS=exitcode=99 \
	    $(MAKE) --no-print-directory -C build/sanitize test CFLAGS='$(SANITIZE)'

# These include an allocator's source.
build/obj/tests/unit/tuned_%.o: OBJECT_FLAGS := -fno-strict-aliasing
