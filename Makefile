LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GEN := internal/kernel/gen

.PHONY: build demo test race lint generate bench

build:
	go build -o bin/place ./cmd/place

demo: build
	bin/place generate -o demo
	bin/place solve demo --time 8s -o demo/plan.csv
	bin/place score demo demo/plan.csv

test:
	go test ./...

# The race detector cannot see into assembly, so this runs the portable path.
race:
	go test -race -tags purego ./...

lint:
	go vet ./...
	GOARCH=arm64 go vet ./...
	$(LINT) run ./...
	cd $(GEN) && go vet . && $(LINT) run .

generate:
	go generate ./internal/kernel

bench:
	go test -run '^$$' -bench . ./...
