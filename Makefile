# make                  build build/BOOTX64.efi and build/efikit
# make TAMAGO=path/go   the same, with the TamaGo compiler for the EFI applications
# make run              boot the demo in QEMU; DIR= and ARGS= boot something else
# make test             run every check; TAMAGO= applies here too
# make bench            measure beside the peers; BENCH='-h' lists the options
# make install          install under PREFIX, and DESTDIR if it is set
# make dist             write a release archive to build/

PREFIX ?= /usr/local

export CGO_ENABLED := 0
# Tests run in other directories, so a path must be absolute.
override TAMAGO := $(if $(findstring /,$(TAMAGO)),$(shell realpath -s $(TAMAGO)),$(TAMAGO))
export TAMAGO

# A release archive has no .git, and names its commit in a file.
COMMIT := $(shell if [ -e .git ]; then git describe --always --abbrev=12 --dirty --exclude '*'; else cat COMMIT; fi 2>/dev/null)
STAMP := efiloader/internal/version.commit=$(COMMIT)
GO_BUILD := go build -trimpath -buildvcs=false -ldflags '-s -w -X $(STAMP)'
EFI_BUILD := build/bootstrap build --tamago '$(TAMAGO)'
EMBEDDED := internal/embedded/images
BIN = $(DESTDIR)$(PREFIX)/bin
SHARE = $(DESTDIR)$(PREFIX)/share

.PHONY: all run test lint bench install uninstall dist clean

# Go knows what is out of date. efikit builds the images, and then embeds them.
all:
	$(GO_BUILD) -o build/bootstrap ./cmd/efikit
	$(EFI_BUILD) -X $(STAMP) -o build/BOOTX64.efi ./cmd/efiloader
	$(EFI_BUILD) -o $(EMBEDDED)/launcher.efi ./internal/launcher
	cp build/BOOTX64.efi $(EMBEDDED)/
	$(GO_BUILD) -o build/efikit ./cmd/efikit

run: all
	@scripts/install-deps run
	build/efikit run $(DIR) $(if $(ARGS),-- $(ARGS))

# Go's test cache cannot see the sources of the images that tests build.
test: all lint
	@scripts/install-deps test
	go test -count=1 -timeout 30m ./...

lint:
	@unformatted=$$(go tool gofumpt -l .) && [ -z "$$unformatted" ] || { echo "not formatted by gofumpt: $$unformatted"; exit 1; }
	go vet ./...
	go vet -tags tamago ./runtime/... ./goos/...
	$(if $(TAMAGO),GOROOT= GOOS=tamago GOOSPKG=efiloader '$(TAMAGO)' vet ./runtime/... ./goos/...)
	go tool staticcheck ./...

bench: all
	@scripts/install-deps bench
	go run ./internal/bench $(BENCH)

install: all
	install -d '$(BIN)' '$(SHARE)/efiloader' '$(SHARE)/doc/efiloader' '$(SHARE)/bash-completion/completions' '$(SHARE)/zsh/site-functions' '$(SHARE)/fish/vendor_completions.d'
	install -m 755 build/efikit '$(BIN)'
	install -m 644 build/BOOTX64.efi '$(SHARE)/efiloader'
	cp -R README.md docs '$(SHARE)/doc/efiloader'
	build/efikit completion bash >'$(SHARE)/bash-completion/completions/efikit'
	build/efikit completion zsh >'$(SHARE)/zsh/site-functions/_efikit'
	build/efikit completion fish >'$(SHARE)/fish/vendor_completions.d/efikit.fish'

uninstall:
	rm -rf '$(BIN)/efikit' '$(SHARE)/efiloader' '$(SHARE)/doc/efiloader' '$(SHARE)/bash-completion/completions/efikit' '$(SHARE)/zsh/site-functions/_efikit' '$(SHARE)/fish/vendor_completions.d/efikit.fish'

dist: all
	@scripts/dist '$(COMMIT)'

clean:
	rm -rf build $(EMBEDDED)/*.efi
