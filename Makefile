# make            ./mdriver and ./mlab; everything else that is built goes to build/
# make test       the tests (also: test-sanitize, test-browser, lint, bench, install, dist, clean)
#
# Sources are found by wildcard. A folder with rules of its own keeps them in a .mk file.

CFLAGS ?= -O2 -g
BASE_FLAGS := -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -I.
LIBS := -lm -ldl -lpthread

.PHONY: all clean FORCE
.DELETE_ON_ERROR:
.SUFFIXES:
all: mlab

objects = $(patsubst %.c,build/obj/%.o,$(1))
stems = $(sort $(basename $(notdir $(1))))
ANNOUNCE = @mkdir -p $(@D) && echo "  $@"
QUIET := $(if $(V),,@)

# Writes its input to the target only if that differs, so that nothing is rebuilt without cause.
UPDATE = { mkdir -p $(@D) && cat >$@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }; }

define LINK
$(ANNOUNCE)
$(QUIET)$(CC) $(CFLAGS) $(LDFLAGS) $(LINK_FLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS)
endef

ALLOCATOR_FILES := $(wildcard allocators/*.c)
ALLOCATOR_SOURCES := $(ALLOCATOR_FILES) $(wildcard allocators/*/*.c)
COMMAND_SOURCES := $(filter-out cli/main.c,$(wildcard cli/*.c))
LIBRARY_FOLDERS := base trace trace/* driver driver/diagnose driver/module report report/* \
    grade web models/*
LIBRARY_SOURCES := memlib.c $(wildcard clock.c fsecs.c $(addsuffix /*.c,$(LIBRARY_FOLDERS))) \
    $(ALLOCATOR_SOURCES)
LIBRARY := build/liblab.a
GENERATED := build/gen/allocators.h build/gen/commands.h build/gen/config.h

build/gen/allocators.h: FORCE
	@for name in $(call stems,$(ALLOCATOR_FILES)); do echo "ALLOCATOR_FILE($$name)"; done | $(UPDATE)

build/gen/commands.h: FORCE
	@for name in $(call stems,$(COMMAND_SOURCES)); do echo "COMMAND($$name)"; done | $(UPDATE)

build/gen/config.h: FORCE
	@printf '%s\n' '#define BUILD_CC "$(CC)"' '#define BUILD_MM_CFLAGS "$(MM_CFLAGS)"' \
	    '// $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)' | $(UPDATE)

build/gen/sources: FORCE
	@echo $(LIBRARY_SOURCES) | $(UPDATE)

build/obj/%.o: %.c build/gen/config.h | $(GENERATED)
	$(ANNOUNCE)
	$(QUIET)$(CC) $(BASE_FLAGS) -Wall -Wextra -fPIC $(OBJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) \
	    -MMD -MP -c -o $@ $<

build/obj/allocators/%.o: OBJECT_FLAGS := -fvisibility=hidden -fno-strict-aliasing -fno-plt

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES)) build/gen/sources
	$(ANNOUNCE)
	$(QUIET)rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

mlab: $(call objects,$(wildcard cli/*.c)) $(LIBRARY)
	$(LINK)

clean:
	rm -rf build mdriver mlab

include $(filter-out make/% build/%,$(wildcard */*.mk)) $(wildcard make/*.mk)
-include $(wildcard build/obj/*.d build/obj/*/*.d build/obj/*/*/*.d build/obj/*/*/*/*.d)
