# The entry points. docs/install.md describes each.

GO        ?= go
PKGS      ?= ./...
TESTFLAGS ?=
AREAS     ?= $(filter-out internal,$(notdir $(patsubst %/,%,$(wildcard bench/*/))))
ARGS      ?=

# An unpacked bundle carries its own toolchain and modules.
ifneq ($(wildcard .offline/go),)
GO := .offline/with go
RUN := .offline/with
endif

.PHONY: test test-gpu bench lint bundle clean

test:
	$(GO) test -timeout 30m $(TESTFLAGS) $(PKGS)

test-gpu:
	GOPHERLAB_DEVICE=cuda $(GO) test -count=1 -timeout 30m $(TESTFLAGS) $(PKGS)

# One failing area does not cost the results of the others.
bench:
	@status=0; for area in $(AREAS); do \
		echo "# bench/$$area"; $(GO) run ./bench/$$area $(ARGS) || status=1; \
	done; exit $$status

lint:
	scripts/lint

bundle:
	scripts/bundle dist/gopherlab-bundle.tar.xz

clean:
	rm -rf build dist
