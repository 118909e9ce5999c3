# make bench-patterns [ALLOC="fast tlsf"]   hostile patterns: cost against heap size, and latency

.PHONY: bench-patterns
bench: bench-patterns
test-programs: build/bench/patterns

build/bench/patterns: build/obj/bench/patterns.o $(LIBRARY)
	$(LINK)

bench-patterns: build/bench/patterns
	@build/bench/patterns $(or $(ALLOC),fast compact)
