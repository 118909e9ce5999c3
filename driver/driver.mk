# mdriver, the workers that it starts, and the modules that those load.

DRIVER_PARTS := build/worker build/worker32 build/builtins.so build/builtins-counted.so build/mm.so
INSTALLED += $(DRIVER_PARTS) build/mm.source

all: mdriver

mdriver: build/obj/mdriver.o $(LIBRARY) | $(DRIVER_PARTS)
	$(LINK)

WORKER_SOURCES := $(wildcard driver/worker/*.c) memlib.c clock.c fsecs.c base/number.c base/platform.c

build/obj/driver/worker/%.o: OBJECT_FLAGS := -fvisibility=hidden -fasynchronous-unwind-tables
build/worker: LINK_FLAGS := -rdynamic -Wl,--eh-frame-hdr
build/worker: $(call objects,$(WORKER_SOURCES))
	$(LINK)

build/builtins.so: LINK_FLAGS := -shared -Wl,--eh-frame-hdr
build/builtins.so: $(call objects,$(ALLOCATOR_SOURCES)) build/gen/sources
	$(LINK)

build/mkmodule: build/obj/driver/mkmodule/main.o $(LIBRARY)
	$(LINK)

# A student's file is not held to our flags. To add some: make MM_CFLAGS=-DDEBUG
# By the copy, make and mdriver know what the module was made from, whatever the dates say.
build/mm.source: FORCE
	@cat mm.c | $(UPDATE)

build/mm.so: build/mm.source build/mkmodule $(wildcard *.h driver/module/include/*.*) | mlab
	$(ANNOUNCE)
	$(QUIET)rm -f $@ && CC='$(CC)' build/mkmodule plain $@ mm.c

# The next two are made where the compiler can. The feature that needs one says if it is missing.
build/worker32: build/worker
	$(QUIET)$(CC) -m32 $(BASE_FLAGS) -O2 -g -rdynamic -o $@ $(WORKER_SOURCES) $(LIBS) 2>$@.log || :

build/builtins-counted.so: build/builtins.so build/obj/driver/module/compiler.o | build/mkmodule mlab
	$(QUIET)CC='$(CC)' build/mkmodule counted $@ -D_XOPEN_SOURCE=700 -I. $(ALLOCATOR_SOURCES) \
	    2>$@.log || :
