# make bench-programs [ROUNDS=N] [ONLY="gcc perl"]   libmlab.so and its peers under whole programs

BENCH_PROGRAMS := $(patsubst %.c,build/%,$(wildcard bench/programs/*.c))

# The compiler must not pair off the calls that are being measured.
build/obj/bench/programs/threads.o: OBJECT_FLAGS := -fno-builtin-malloc -fno-builtin-free

$(BENCH_PROGRAMS): build/%: build/obj/%.o $(LIBRARY)
	$(LINK)

.PHONY: bench-programs
bench: bench-programs
test-programs: $(BENCH_PROGRAMS)

bench-programs: all $(BENCH_PROGRAMS)
	@CC='$(CC)' ROUNDS='$(ROUNDS)' ONLY='$(ONLY)' sh bench/programs/run.sh
