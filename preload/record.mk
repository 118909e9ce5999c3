# build/librecord.so, which `mlab record` preloads. It enters other people's programs, so it never
# takes the sanitizers' flags. It needs Linux; elsewhere `mlab record` says that it is missing.

ifeq ($(shell uname -s),Linux)
all: build/librecord.so
INSTALLED += build/librecord.so
endif

build/librecord.so: $(wildcard preload/record/*.[ch]) trace/call_log.h build/gen/config.h
	$(ANNOUNCE)
	$(QUIET)$(CC) $(BASE_FLAGS) -Wall -Wextra -shared -fPIC -fvisibility=hidden -fno-builtin \
	    $(filter-out -fsanitize% -fno-sanitize% -static,$(CPPFLAGS) $(CFLAGS) $(LDFLAGS)) \
	    -o $@ $(filter %.c,$^) -ldl -lpthread
