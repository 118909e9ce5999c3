# make bench [TRACES=DIR]   our allocators beside glibc and its peers, on traces and under programs
# make bench-traces         only on traces

.PHONY: bench bench-traces
bench: bench-traces

bench-traces: export TRACES := $(TRACES)
bench-traces: all
	@CC='$(CC)' sh bench/traces.sh
