# The entry points. docs/install.md describes each.

GO        ?= go
PKGS      ?= ./...
LIBRARY   ?= ./ops/... ./kernels/... ./internal/kernels/... ./internal/device ./internal/cuda ./plots
TESTFLAGS ?=
AREAS     ?= $(filter-out internal,$(notdir $(patsubst %/,%,$(wildcard bench/*/))))
ARGS      ?=
BINDIR    ?= $(HOME)/.local/bin

# An unpacked bundle carries its own toolchain and modules.
ifneq ($(wildcard .offline/go),)
WITH := .offline/with
endif

.PHONY: build install demo lab test test-all test-gpu sanitize memcheck racecheck bench generate assembly lint bundle dist clean

# The compiler takes a fifth less time if it seldom collects.
QUICK := -toolexec 'env GOGC=400 GOMEMLIMIT=2GiB'

build:
	$(WITH) $(GO) build $(QUICK) -o build/gopherlab ./cmd/gopherlab

install: build
	$(WITH) build/gopherlab doctor --fix
	$(WITH) build/gopherlab install
	mkdir -p "$(BINDIR)" && install build/gopherlab "$(BINDIR)/gopherlab"
	@echo "Installed the command as $(BINDIR)/gopherlab"

demo: build
	$(WITH) build/gopherlab doctor --fix
	$(WITH) build/gopherlab run notebooks/quickstart.ipynb -o build/demo/quickstart.ipynb --figures build/demo $(ARGS)
	@echo "The executed notebook and its figures are in $(CURDIR)/build/demo"

lab: build
	$(WITH) build/gopherlab lab -- notebooks/quickstart.ipynb $(ARGS)

# With the flag that cells are built with, the tests and the worker share Go's cache.
test test-all test-gpu build: export GOFLAGS := $(shell $(WITH) $(GO) env GOFLAGS) -trimpath

# make lint does the vetting.
test test-all:
	$(WITH) $(GO) test -vet=off $(QUICK) -timeout 40m $(TESTFLAGS) $(PKGS)

test-all: export GOPHERLAB_TEST_LONG := 1

test-gpu:
	GOPHERLAB_DEVICE=cuda $(WITH) $(GO) test -vet=off $(QUICK) -count=1 -timeout 40m $(TESTFLAGS) $(PKGS)

# The GPU's tests under compute-sanitizer. Many at once would wait for each other's turns on the GPU.
sanitize: memcheck racecheck

SANITIZED = GOPHERLAB_DEVICE=cuda $(WITH) $(GO) test -count=1 -timeout 40m -short -p 3 $(TESTFLAGS) \
	-exec '$(SANITIZER)'
SANITIZER = compute-sanitizer --tool $@ $(BLOCKING) --error-exitcode 1 --report-api-errors no --require-cuda-init no

# Unless it waits after each launch, racecheck loses track of those that come from several threads.
racecheck: BLOCKING := --force-blocking-launches
memcheck racecheck:
	$(SANITIZED) $(LIBRARY)
	GOPHERLAB_DEVICE=cuda GOPHERLAB_CASES_EXEC='$(SANITIZER)' $(WITH) $(GO) test -count=1 -short ./kernels/jit -run Cases
	$(SANITIZED) ./internal/kernel/session -run 'CUDACell|LongSolve|ReplacedVectors|KernelsInCells'

# One failing area does not cost the results of the others.
bench: build
	@status=0; for area in $(AREAS); do \
		echo "# bench/$$area"; $(WITH) build/gopherlab go run ./bench/$$area $(ARGS) || status=1; \
	done; exit $$status

# The library's own kernels carry their translations, which a test checks.
TRANSLATED := ./ops/... ./plots ./internal/kernels/... ./internal/headers
generate: $(if $(filter ./...,$(PKGS)),assembly)
	$(WITH) $(GO) run ./internal/translate/generate $(if $(filter ./...,$(PKGS)),$(TRANSLATED),$(PKGS))
	$(WITH) $(GO) run ./internal/headers kernels/include

assembly:
	$(GO) generate -C internal/asm

lint:
	scripts/lint

bundle:
	scripts/bundle dist/gopherlab-bundle.tar.xz

dist:
	scripts/dist dist

clean:
	rm -rf build dist
