# Everything that the build installs goes into .tools, which git ignores.
OPENCODE2_VERSION := 2.2.5
OPENCODE1_VERSION := 1.19.5
LINT_VERSION      := 2.12.2
# These two check the CI recipe in the docs, and what the schema gives an editor.
ACTIONLINT_VERSION := v1.7.12
YAML_LS_VERSION    := 2.0.0
# What -dev needs of a checkout: the bun that OpenCode is built with, and the TUI's preload.
BUN_VERSION     := 1.4.4
OPENTUI_VERSION := 0.9.18

TOOLS     := .tools
OPENCODE2 := $(TOOLS)/opencode-$(OPENCODE2_VERSION)/node_modules/.bin/opencode
OPENCODE1 := $(TOOLS)/opencode-$(OPENCODE1_VERSION)/node_modules/.bin/opencode
LINT      := $(TOOLS)/lint-$(LINT_VERSION)/bin/golangci-lint
ACTIONLINT := $(TOOLS)/actionlint-$(ACTIONLINT_VERSION)/actionlint
YAML_LS    := $(TOOLS)/yaml-ls-$(YAML_LS_VERSION)/node_modules/.bin/yaml-language-server
BUN        := $(TOOLS)/bun-$(BUN_VERSION)/node_modules/.bin/bun

VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD   := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.release=$(VERSION)'
NPM     := npm install --no-audit --no-fund --no-update-notifier --loglevel=error --prefix

export DRIVE_OPENCODE  ?= $(CURDIR)/$(OPENCODE2)
export DRIVE_OPENCODE1 ?= $(CURDIR)/$(OPENCODE1)

PREFIX    ?= $(HOME)/.local
PLATFORMS := linux_amd64 linux_arm64 darwin_amd64 darwin_arm64

.PHONY: tools build install dist demo test lint bench generate goldens

build:
	$(BUILD) -o bin/drive ./cmd/drive

install: build
	install -d "$(PREFIX)/bin"
	install bin/drive "$(PREFIX)/bin/drive"

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
	  name=drive_$(VERSION)_$$platform; \
	  GOOS=$${platform%_*} GOARCH=$${platform#*_} $(BUILD) -o dist/$$name/drive ./cmd/drive; \
	  cp -R README.md CHANGELOG.md docs dist/$$name; \
	  tar -C dist -czf dist/$$name.tar.gz $$name; \
	  rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 *.tar.gz > SHA256SUMS

demo: build $(OPENCODE2)
	bin/drive test scenarios/*.yaml

tools: $(OPENCODE2) $(OPENCODE1) $(ACTIONLINT) $(YAML_LS) $(BUN)

# One package at a time: most of the work is OpenCode's, and it needs the cores.
# To run some: make test TEST='./cmd/drive -run TestScript/goldens'
TEST ?= ./...
test: tools
	PATH="$(CURDIR)/$(dir $(ACTIONLINT)):$(CURDIR)/$(dir $(YAML_LS)):$(CURDIR)/$(dir $(BUN)):$$PATH" go test -p 1 -timeout 30m $(TEST)

# Its cache holds paths, so one shared with a clone that is gone gives false findings.
lint: $(LINT)
	go vet ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/lint-cache" $(LINT) run

# To run some: make bench BENCH=Suite
BENCH ?= .
bench: build $(OPENCODE2)
	go test -p 1 -timeout 0 -run '^$$' -bench '$(BENCH)' -benchtime 1x ./cmd/... ./engine/video

# Rewrites what comes from the step table.
generate:
	go run ./cmd/drive schema > schemas/scenario.schema.json.new
	mv schemas/scenario.schema.json.new schemas/scenario.schema.json
	go run ./cmd/drive steps -markdown > docs/reference.md

goldens: build $(OPENCODE2) $(OPENCODE1)
	bin/drive test -update scenarios
	bin/drive test -update -tags v1 -opencode "$(DRIVE_OPENCODE1)" scenarios

$(OPENCODE2):
	$(NPM) $(TOOLS)/opencode-$(OPENCODE2_VERSION) @opencode/cli@$(OPENCODE2_VERSION)

$(OPENCODE1):
	$(NPM) $(TOOLS)/opencode-$(OPENCODE1_VERSION) opencode-ai@$(OPENCODE1_VERSION)

# Building it takes minutes, so conda-forge's build is used where micromamba is installed.
$(LINT):
ifneq ($(shell command -v micromamba),)
	micromamba create -q -y -p "$(CURDIR)/$(TOOLS)/lint-$(LINT_VERSION)" -c conda-forge golangci-lint=$(LINT_VERSION)
else
	GOBIN="$(CURDIR)/$(dir $(LINT))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
endif

$(ACTIONLINT):
	GOBIN="$(CURDIR)/$(dir $(ACTIONLINT))" go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

$(YAML_LS):
	$(NPM) $(TOOLS)/yaml-ls-$(YAML_LS_VERSION) yaml-language-server@$(YAML_LS_VERSION)

$(BUN):
	$(NPM) $(TOOLS)/bun-$(BUN_VERSION) bun@$(BUN_VERSION) @opentui/solid@$(OPENTUI_VERSION)
