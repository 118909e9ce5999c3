# build/libmlab.so, the drop-in malloc. It enters other people's programs, so it never takes the
# sanitizers' flags. It needs Linux; elsewhere `mlab run` says that it is missing.

ifeq ($(shell uname -s),Linux)
all: build/libmlab.so
INSTALLED += build/libmlab.so
endif

# Without -fno-builtin-malloc, gcc turns the malloc and memset in calloc into a call to calloc.
build/libmlab.so: $(wildcard preload/malloc/*.[ch] allocators/tuned/*.h allocators/parts/bits.h) \
    build/gen/config.h
	$(ANNOUNCE)
	$(QUIET)$(CC) $(BASE_FLAGS) -Wall -Wextra -shared -fPIC -fvisibility=hidden -fno-plt \
	    -fno-strict-aliasing -fno-builtin-malloc -Wl,-z,now -Wl,-z,nodelete \
	    $(filter-out -fsanitize% -fno-sanitize% -static,$(CPPFLAGS) $(CFLAGS) $(LDFLAGS)) \
	    -o $@ $(filter %.c,$^) -lpthread
