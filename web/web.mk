# The report and the window, built into the programs.
# make test-browser [T=word]   drives both in headless Chromium, with node

PAGES := build/gen/report.bytes build/gen/window.bytes
GENERATED += $(PAGES)

$(PAGES): build/gen/%.bytes: web/embed.sh $(wildcard web/*.css web/*.js web/*/*.*)
	$(ANNOUNCE)
	$(QUIET)sh web/embed.sh web/$*/page.html >$@

build/obj/web/pages.o: $(PAGES)

.PHONY: test-browser
test-browser: all
	@node tests/browser/run.mjs $(T)
