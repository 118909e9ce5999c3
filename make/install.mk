# make install [PREFIX=/usr/local] [DESTDIR=]     make uninstall     make dist     make man
#
# An installed copy has the layout of a built checkout, in lib/malloclab, with links to it in bin.
# It holds the sources too, since --mm compiles against them and handouts are made of them.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*MALLOCLAB_VERSION "\(.*\)"/\1/p' base/version.h)
SOURCE_TREE := $(wildcard Makefile LICENSE *.md *.c *.h .ci .clang-format .clang-tidy .gitignore \
    allocators base bench cli courses docs driver grade make models preload report tests trace \
    traces web)

# The paths reach the shell through the environment, so any character is safe in them.
install uninstall: export ROOT_DIR = $(DESTDIR)$(PREFIX)
HOME_DIR := "$$ROOT_DIR/lib/malloclab"

.PHONY: install uninstall dist man
install: all man
	@rm -rf $(HOME_DIR)
	@umask 022 && mkdir -p $(HOME_DIR)/build "$$ROOT_DIR/bin" "$$ROOT_DIR/share/man/man1"
	@cp -R mdriver mlab $(SOURCE_TREE) $(HOME_DIR)
	@for file in $(filter build/%,$(INSTALLED)); do \
	    [ ! -e "$$file" ] || cp "$$file" $(HOME_DIR)/build || exit; done
	@: >$(HOME_DIR)/build/installed && chmod -R a+rX,go-w $(HOME_DIR)
	@for name in mdriver mlab; do ln -sf "../lib/malloclab/$$name" "$$ROOT_DIR/bin" || exit; done
	@chmod 644 build/man/*.1 && cp -p build/man/*.1 "$$ROOT_DIR/share/man/man1"
	@echo "Installed mdriver and mlab in $$ROOT_DIR/bin"

uninstall:
	@rm -rf $(HOME_DIR) "$$ROOT_DIR/bin/mdriver" "$$ROOT_DIR/bin/mlab"
	@cd "$$ROOT_DIR/share/man/man1" && rm -f mdriver.1 mlab.1 mlab-*.1

dist:
	@rm -rf build/dist && mkdir -p build/dist/malloclab-$(VERSION)
	@cp -R $(SOURCE_TREE) build/dist/malloclab-$(VERSION)
	@cd build/dist && tar -cf malloclab.tar malloclab-$(VERSION) && gzip -n malloclab.tar
	@mv build/dist/malloclab.tar.gz build/malloclab-$(VERSION).tar.gz && rm -rf build/dist
	@echo build/malloclab-$(VERSION).tar.gz

# The pages are made from --help, so they cannot fall behind it.
man: mdriver mlab
	@rm -rf build/man && mkdir -p build/man
	@for name in mdriver mlab $(addprefix mlab-,$(call stems,$(COMMAND_SOURCES))); do \
	    ./$$(echo "$$name" | sed 's/-/ /') --help >build/man/help && \
	    ./mlab --help | awk -v name="$$name" -v version=$(VERSION) -f make/man.awk - build/man/help \
	        >"build/man/$$name.1" || exit; done
	@rm build/man/help
