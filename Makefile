LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GEN := internal/kernel/gen

.PHONY: build demo test fuzz race lint generate bench bench-kernels

build:
	go build -o bin/place ./cmd/place

demo: build
	bin/place generate -o demo
	bin/place solve demo --time 8s -o demo/plan.csv
	bin/place score demo demo/plan.csv

test:
	go test ./...

FUZZTIME := 5m
fuzz:
	grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
	  go test "$$(dirname "$$file")" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit; \
	done

# The race detector cannot see into assembly, so this runs the portable path.
# It leaves out gonum and the tests of long searches, which would take ten minutes and share no other state.
LONG := TinyFleets|EveryPlanIsValid|TooFewOpen|EqualInstances|CouldStayHome|MigrateReaches|PlantedBreach|ThirtyNights|ABudgetBuys
race:
	go test -race -tags purego -gcflags 'gonum.org/...=-race=false' -skip '$(LONG)' ./...

lint:
	go vet ./...
	GOARCH=arm64 go vet ./...
	$(LINT) run ./...
	cd $(GEN) && go vet . && $(LINT) run .

generate:
	go generate ./internal/kernel

# FLEETS lists DIR or DIR:SETS, such as gsac:a,b,c,d,e. Without it, a fleet is generated.
TIME := 60s
SEEDS := 3
bench: build
	go run ./internal/bench run --time $(TIME) --seeds $(SEEDS) $(FLEETS)

bench-kernels:
	go test -run '^$$' -bench . ./internal/kernel ./solver/anneal
